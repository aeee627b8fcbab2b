#!/usr/bin/env bash
# A private Docker engine, for machines that have none. It has its own data folder and socket, and leaves the host's
# networking alone. Needs root and Debian.
#
#   engine.sh start       install what is missing, start the engine, print its DOCKER_HOST
#   engine.sh stop        stop it
#   engine.sh bootstrap   import a Debian base image into the engine at DOCKER_HOST, without a registry
#
# TRAP_ORCHESTRATE_ENGINE names the engine, so that several can run side by side.
# TRAP_ORCHESTRATE_ENGINE_FROM=trixie takes the engine from that release of Debian, and doesn't install it.
# TRAP_ORCHESTRATE_ENGINE_STORE=containerd keeps its images in the containerd image store.
set -euo pipefail
source "$(dirname "$0")/apt.sh"

name=${TRAP_ORCHESTRATE_ENGINE:-trap-orchestrate}
data=/var/lib/$name
run=/run/$name
host=unix://$run/docker.sock

answers() { docker --host "$host" version >/dev/null 2>&1; }

start() {
  mkdir -p "$run" "$data"
  exec 9>"$run/start.lock"
  flock 9
  if ! answers; then
    need dockerd docker.io
    need runsc runsc || say "gVisor could not be installed, so --runtime runsc won't work."
    [ -z "${TRAP_ORCHESTRATE_ENGINE_FROM:-}" ] || use_release "$TRAP_ORCHESTRATE_ENGINE_FROM"
    say "Starting a private Docker engine at $host (stop it with scripts/engine.sh stop)."
    # Process ids that outlived their engine would keep a new one from starting.
    running || rm -f "$run/docker.pid" "$run/exec/containerd/containerd.pid"
    settings >"$run/daemon.json"
    setsid dockerd --config-file "$run/daemon.json" --host "$host" --data-root "$data" --exec-root "$run/exec" \
      --pidfile "$run/docker.pid" --cgroup-parent "$(cgroup_parent)" \
      --containerd-namespace "$name" --containerd-plugins-namespace "$name-plugins" \
      --bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false \
      </dev/null >"$run/engine.log" 2>&1 9>&- &
    local engine=$!
    for _ in $(seq 600); do
      if answers || ! kill -0 "$engine" 2>/dev/null; then break; fi
      sleep 0.2
    done
    answers || { tail -n 20 "$run/engine.log" >&2; say "The engine did not start; its log is above."; exit 3; }
  fi
  echo "$host"
}

settings() {
  local features=
  [ "${TRAP_ORCHESTRATE_ENGINE_STORE:-}" != containerd ] || features='"containerd-snapshotter": true'
  echo '{"runtimes": {"runsc": {"path": "/usr/bin/runsc", "runtimeArgs": ["--network=none"]}}, "features": {'"$features"'}}'
}

# Unpacks a release's dockerd and containerd, and puts them first on PATH. Its runc would need a newer C library.
use_release() {
  local programs=/var/cache/trap-orchestrate-engine/$1
  if [ ! -d "$programs" ]; then
    say "Unpacking the Docker engine of Debian $1."
    mkdir -p "$(dirname "$programs")"
    (
      work=$(mktemp -d "$programs.XXXXXX")
      trap 'rm -rf "$work"' EXIT
      cd "$work"
      mkdir -p lists/partial
      apt-get update -qq
      echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $1 main" >sources.list
      own=(-qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$work"
        -o "Dir::State::Lists=$work/lists" -o Acquire::Languages=none -o APT::Sandbox::User=root)
      apt-get "${own[@]}" update
      apt-get "${own[@]}" download docker.io containerd
      for package in *.deb; do dpkg-deb -x "$package" unpacked; done
      # Another engine may have unpacked them meanwhile.
      mv -T unpacked "$programs" || [ -d "$programs" ]
    ) >&2
  fi
  PATH=$programs/usr/sbin:$programs/usr/bin:$PATH
}

debian_mirror() { apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p; }

# Docker uses systemd's cgroup driver, which wants a slice, where systemd manages cgroup v2.
cgroup_parent() {
  if [ -d /run/systemd/system ] && [ -f /sys/fs/cgroup/cgroup.controllers ]; then echo system.slice; else echo "/$name"; fi
}

running() { [ -f "$run/docker.pid" ] && grep -qsaF -- "$host" "/proc/$(cat "$run/docker.pid")/cmdline"; }

stop() {
  running || return 0
  kill "$(cat "$run/docker.pid")"
  while running; do sleep 0.1; done
}

# The image trusts the certificates that this machine has added, so that builds work behind the same proxy.
bootstrap() {
  need mmdebstrap mmdebstrap
  say "Building a Debian base image from this machine's package sources."
  local mirror
  mirror=$(debian_mirror)
  archive=$(mktemp --suffix .tar)
  trap 'rm -f "$archive"' EXIT
  mkdir -p /usr/local/share/ca-certificates
  mmdebstrap --quiet --variant=apt --include=ca-certificates \
    --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --essential-hook='mkdir -p "$1/usr/local/share"' \
    --essential-hook='copy-in /usr/local/share/ca-certificates /usr/local/share' \
    bookworm "$archive" ${mirror:+"$mirror"} >&2
  docker import "$archive" trap-orchestrate/debian:bookworm >/dev/null
}

case "${1:-}" in
  start | stop | bootstrap) "$1" ;;
  *) say "Usage: engine.sh start|stop|bootstrap"; exit 2 ;;
esac
