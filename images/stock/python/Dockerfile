# The default base image of a task: Debian's Python, pytest, pip and git.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# libnss-myhostname resolves `localhost` with no hosts file, which lets a container start without the engine's network
# set-up, in less than half the time. The label tells the controller so.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      python3 python3-pytest python3-pip python-is-python3 git ca-certificates libnss-myhostname procps \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/*
LABEL trap-orchestrate.resolves-localhost="true"

# A task's Dockerfile installs its dependencies beside Debian's own packages.
ENV PIP_BREAK_SYSTEM_PACKAGES=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
