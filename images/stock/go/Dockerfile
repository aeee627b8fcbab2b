# The base image of a Go task: Debian's Go and git.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# libnss-myhostname resolves `localhost` with no hosts file, which lets a container start without the engine's network
# set-up. The label tells the controller so.
# Debian 12's Go is too old for most modules. Debian 13's needs no other package, so it comes from the same mirror.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      git ca-certificates libnss-myhostname procps \
 && mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1) \
 && echo "deb $mirror trixie main" > /etc/apt/sources.list.d/trixie.list \
 && apt-get update -o Acquire::Languages=none \
 && cd /tmp && apt-get download golang-1.24-go golang-1.24-src \
 && for package in golang-*.deb; do dpkg-deb -x "$package" unpacked || exit; done \
 && cp -rL unpacked/usr/lib/go-1.24 /usr/local/go \
 && cd /usr/local/go && rm -rf api misc test src/cmd \
 && find src \( -name testdata -o -name '*_test.go' \) -prune -exec rm -rf {} + \
 && ln -s /usr/local/go/bin/* /usr/local/bin/ \
 && rm -rf /tmp/* /etc/apt/sources.list.d/trixie.list /var/lib/apt/lists/* /var/cache/apt/*
LABEL trap-orchestrate.resolves-localhost="true"

# What a task's Dockerfile downloads or compiles is kept where every user can read it.
ENV GOPATH=/go GOCACHE=/go/cache GOTOOLCHAIN=local
COPY install-go /usr/local/bin/

# Every test binary needs these, so all tasks share one compiled copy.
RUN go build testing testing/internal/testdeps
