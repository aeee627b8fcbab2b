# The stock image `node`: Node.js 20, npm, pnpm and git.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# Debian 12's Node.js is 18, which current test runners refuse, so packages come from Debian 13.
# libnss-myhostname resolves `localhost` with no hosts file. The label tells the controller so.
RUN find /etc/apt/sources.list* -type f -exec sed -i s/bookworm/trixie/g {} + \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io \
      nodejs node-corepack git ca-certificates libnss-myhostname procps \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/*
LABEL trap-orchestrate.resolves-localhost="true"

# Debian's own npm is hundreds of packages, so corepack fetches one, which installs itself and pnpm.
RUN HOME=/tmp/home corepack npm@10.9.11 install --global --prefix /usr/local --no-audit --no-fund npm@10.9.11 pnpm@10.34.10 \
 && rm -rf /tmp/*

# With no network, pnpm can't fetch the release of itself that a project's `packageManager` names.
ENV npm_config_update_notifier=false npm_config_manage_package_manager_versions=false
