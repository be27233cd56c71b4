# Boots one host: containerd, then a kubelet. It runs in the host's folder, as process 1 of new
# namespaces. Arguments: the node's name, its address, and the one folder that stays writable.
set -eu
name=$1 address=$2 scratch=$3
[ $$ = 1 ]

echo "$name" >/proc/sys/kernel/hostname
ip address replace "$address/32" dev lo

# The machine's files, cgroups and kernel settings become read-only. With `bind`, a remount changes
# only this namespace's view. A mount that another one hides cannot be reached.
mount --bind /proc/sys /proc/sys
findmnt --list --noheadings --output TARGET | sort -u | while read -r target; do
  if [ "$target" != /proc ] && [ "$target" != "$scratch" ] && mountpoint -q "$target"; then
    mount -o remount,bind,ro "$target"
  fi
done
for folder in /run /var/lib /var/log; do mount -t tmpfs tmpfs $folder; done

# A kubelet does not start without these values, so it reads them from copies.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  copy=$(mktemp -p /run)
  echo "${setting#*=}" >"$copy"
  mount --bind "$copy" "/proc/sys/${setting%=*}"
done

# No pod runs, but a node is Ready only with a network configuration.
mkdir /run/cni
echo '{"cniVersion":"0.3.1","name":"none","plugins":[{"type":"loopback"}]}' >/run/cni/10.conflist
cat >/run/containerd.toml <<TOML
version = 2
# The first writes to /opt, and the second loads a kernel module.
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
cni.conf_dir = "/run/cni"
containerd.snapshotter = "native"
TOML
cat >/run/kubelet.yaml <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $address
rotateCertificates: true
serverTLSBootstrap: true
authentication: {x509: {clientCAFile: $PWD/ca.crt}}
cgroupsPerQOS: false
enforceNodeAllocatable: []
evictionHard: {}
failSwapOn: false
healthzPort: 0
imageGCHighThresholdPercent: 100
localStorageCapacityIsolation: false
makeIPTablesUtilChains: false
oomScoreAdj: 0
resolvConf: ""
volumePluginDir: /var/lib/volume-plugins
YAML

containerd --config /run/containerd.toml --log-level warn &
until [ -S /run/containerd/containerd.sock ]; do
  kill -0 $!
  sleep 0.1
done
exec kubelet --config /run/kubelet.yaml --cert-dir "$PWD/pki" --node-ip "$address" \
  --bootstrap-kubeconfig "$PWD/bootstrap.kubeconfig" --kubeconfig "$PWD/kubeconfig"
