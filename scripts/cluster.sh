#!/usr/bin/env bash
# A real one-node Kubernetes cluster with an image registry, for tests. It lives in its own network, mount and process
# namespaces; only the API server and the registry can be reached from the host, on loopback. Needs root and Debian.
#
#   cluster.sh start   install what is missing, start the cluster, print KUBECONFIG and REGISTRY as shell assignments
#   cluster.sh stop    stop it and delete its data
#
# TRAP_ORCHESTRATE_CLUSTER names the cluster, so that several can run side by side.
set -euo pipefail
self=$(realpath "$0")
source "$(dirname "$self")/apt.sh"

version=1.34
name=${TRAP_ORCHESTRATE_CLUSTER:-trap-cluster}
tools=$(dirname "$self")/../.cache/kubernetes
data=/var/lib/$name
PATH=$tools/bin:$PATH
# Both addresses exist only inside the cluster's network namespace. The second is the `kubernetes` service's.
node=10.244.0.1
service=10.96.0.1

start() {
  running || launch
  echo "KUBECONFIG=$data/admin.conf"
  echo "REGISTRY=127.0.0.1:$(cat "$data/registry.port")/trap"
}

launch() {
  [ "$(id -u)" = 0 ] || { say "The test cluster needs root."; exit 3; }
  install_tools
  stop
  mkdir -m 700 "$data"
  cd "$data"
  free_port >api.port
  free_port >registry.port
  write_credentials
  write_settings
  write_pause_image
  say "Starting a one-node cluster in $data (stop it with scripts/cluster.sh stop)."
  setsid unshare --mount --pid --fork --mount-proc --kill-child bash "$self" outside </dev/null >cluster.log 2>&1 &
  echo $! >pid
  for _ in $(seq 1200); do
    if [ -e ready ] || ! kill -0 "$(cat pid)" 2>/dev/null; then break; fi
    sleep 0.2
  done
  [ -e ready ] || { tail -n 8 ./*.log >&2; stop; say "The cluster did not start; its logs are above."; exit 3; }
}

install_tools() {
  need containerd containerd
  need /usr/lib/cni/bridge containernetworking-plugins
  need docker-registry docker-registry
  need ip iproute2
  need iptables iptables
  need socat socat
  need openssl openssl
  need python3 python3
  [ -e "$tools/ready-$version" ] && return
  command -v micromamba >/dev/null || {
    say "micromamba is missing. It fetches Kubernetes and etcd from conda-forge: install it, and put it on PATH."
    exit 3
  }
  say "Installing Kubernetes $version and etcd from conda-forge."
  rm -rf "$tools"
  micromamba create --yes --quiet --prefix "$tools" --channel conda-forge \
    kubernetes-{server,node,client}="$version" etcd >&2
  touch "$tools/ready-$version"
}

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

write_credentials() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj /CN=cluster \
    -addext "subjectAltName=IP:127.0.0.1,IP:$service" -keyout tls.key -out tls.crt 2>/dev/null
  openssl genrsa -out accounts.key 2048 2>/dev/null
  local token
  token=$(openssl rand -hex 24)
  echo "$token,admin,admin,system:masters" >tokens.csv
  kubeconfig "$(cat api.port)" "$token" >admin.conf
  kubeconfig 443 "$token" >inside.conf
}

kubeconfig() {
  cat <<END
apiVersion: v1
kind: Config
clusters: [{ name: test, cluster: { server: "https://127.0.0.1:$1", certificate-authority: $data/tls.crt } }]
users: [{ name: test, user: { token: "$2" } }]
contexts: [{ name: test, context: { cluster: test, user: test } }]
current-context: test
END
}

write_settings() {
  mkdir cni
  cat >registry.yaml <<END
version: 0.1
storage: { filesystem: { rootdirectory: $data/registry } }
http: { addr: "127.0.0.1:$(cat registry.port)" }
END
  cat >cni/bridge.conflist <<END
{ "cniVersion": "0.4.0", "name": "pods", "plugins": [{ "type": "bridge", "bridge": "pods", "isGateway": true,
  "ipam": { "type": "host-local", "subnet": "10.244.0.0/24", "routes": [{ "dst": "0.0.0.0/0" }], "dataDir": "$data/ipam" } }] }
END
  cat >containerd.toml <<END
version = 2
root = "$data/containerd"
[plugins."io.containerd.internal.v1.opt"]
path = "$data/opt"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:1"
restrict_oom_score_adj = true
disable_apparmor = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$data/cni" }
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
address: 127.0.0.1
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
# Without a cgroup for each pod, the code that resizes one can crash the kubelet.
featureGates: { InPlacePodVerticalScaling: false }
singleProcessOOMKill: true
failSwapOn: false
oomScoreAdj: 0
makeIPTablesUtilChains: false
resolvConf: ""
podLogsDir: $data/pod-logs
volumePluginDir: $data/volume-plugins
evictionHard: { memory.available: 100Mi }
imageGCHighThresholdPercent: 100
volumeStatsAggPeriod: 2s
END
}

# A pod's namespaces are held open by a container that only sleeps. This one is made of the host's own sleep.
write_pause_image() {
  mkdir pause
  tar --create --dereference --file pause/layer.tar /bin/sleep $(ldd /bin/sleep | grep -o '/[^ ]*') 2>/dev/null
  cat >pause/config.json <<END
{ "os": "linux", "architecture": "$(dpkg --print-architecture)", "config": { "Entrypoint": ["/bin/sleep", "infinity"] },
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$(sha256sum <pause/layer.tar | cut -d ' ' -f 1)"] } }
END
  echo '[{ "Config": "config.json", "RepoTags": ["localhost/pause:1"], "Layers": ["layer.tar"] }]' >pause/manifest.json
  tar --create --file pause.tar --directory pause config.json manifest.json layer.tar
}

# Process 1 of the cluster. It still has the host's network, and serves the two loopback ports.
outside() {
  docker-registry serve registry.yaml >registry.log 2>&1 &
  socat "TCP-LISTEN:$(cat api.port),bind=127.0.0.1,fork,reuseaddr,nodelay,backlog=512" UNIX-CONNECT:api.sock &
  unshare --net bash "$self" inside
}

inside() {
  isolate
  export KUBECONFIG=$data/inside.conf KUBECACHEDIR=$data/kubectl
  socat UNIX-LISTEN:api.sock,fork,backlog=512 TCP:127.0.0.1:443,nodelay &
  docker-registry serve registry.yaml >registry-inside.log 2>&1 &
  containerd --config containerd.toml >containerd.log 2>&1 &
  etcd --data-dir etcd --unsafe-no-fsync >etcd.log 2>&1 &
  kube-apiserver --etcd-servers http://127.0.0.1:2379 --secure-port 443 --advertise-address "$node" \
    --tls-cert-file tls.crt --tls-private-key-file tls.key \
    --token-auth-file tokens.csv --client-ca-file tls.crt --authorization-mode RBAC \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
    --service-account-issuer "https://$service" --service-cluster-ip-range "$service/24" \
    --endpoint-reconciler-type none --kubelet-preferred-address-types Hostname \
    --feature-gates MutatingAdmissionPolicy=true --runtime-config admissionregistration.k8s.io/v1beta1=true \
    >apiserver.log 2>&1 &
  until ctr --namespace k8s.io images import pause.tar; do sleep 0.2; done
  until kubectl get --raw /readyz; do sleep 0.5; done
  local common=(--kubeconfig inside.conf --leader-elect=false --secure-port 0)
  kube-scheduler "${common[@]}" >scheduler.log 2>&1 &
  kube-controller-manager "${common[@]}" --root-ca-file tls.crt --service-account-private-key-file accounts.key \
    --controllers namespace,serviceaccount,resourcequota,nodelifecycle,root-ca-cert-publisher,job >manager.log 2>&1 &
  kubelet --config kubelet.yaml --kubeconfig inside.conf --root-dir "$data/kubelet" --cert-dir "$data/kubelet/pki" \
    --hostname-override localhost --node-ip "$node" >kubelet.log 2>&1 &
  until [ "$(kubectl get nodes --output 'jsonpath={.items[*].metadata.name}{.items[*].spec.taints}')" = localhost ] &&
    kubectl get serviceaccount default; do sleep 0.5; done
  touch ready
  # If any part ends, so does the cluster, and its users fail rather than wait.
  wait -n
}

isolate() {
  mount --make-rshared /
  mount -t tmpfs tmpfs /run
  mount -t tmpfs tmpfs /var/log
  # The kubelet and the network plugin write to fixed places under /var/lib.
  mkdir /run/data
  mount --bind "$data" /run/data
  mount -t tmpfs tmpfs /var/lib
  mkdir "$data"
  mount --bind /run/data "$data"
  cd "$data"
  # The kubelet insists on these kernel settings. It is shown files that hold them, and the host keeps its own.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    local file=/run/${setting//\//-}
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
  done
  ip link set lo up
  ip address add "$service/32" dev lo
  ip link add pods type bridge
  ip address add "$node/24" dev pods
  ip link set pods up
}

running() { [ -f "$data/pid" ] && grep -qsaF -- "$self" "/proc/$(cat "$data/pid")/cmdline"; }

stop() {
  if running; then
    # Killing process 1 kills every process of the namespace, and unshare ends once they are all gone.
    kill -KILL $(cat "/proc/$(cat "$data/pid")"/task/*/children)
    while running; do sleep 0.1; done
  fi
  [ -e "$data/containerd.toml" ] || return 0
  for container in "$data"/containerd/io.containerd.runtime.v2.task/k8s.io/*; do
    rmdir /sys/fs/cgroup/{,*/}k8s.io/"${container##*/}" 2>/dev/null || true
  done
  rm -rf --one-file-system "$data"
}

case "${1:-}" in
  start | stop | outside | inside) "$1" ;;
  *) say "Usage: cluster.sh start|stop"; exit 2 ;;
esac
