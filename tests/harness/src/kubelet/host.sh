# The last step of a host's boot: containerd, then a kubelet.

# Even without pods, a node is Ready only with a network configuration.
if [ ! -d /run/cni ]; then
  mkdir /run/cni
  echo '{"cniVersion":"0.3.1","name":"none","plugins":[{"type":"loopback"}]}' >/run/cni/10.conflist
fi
cat >/run/containerd.toml <<TOML
version = 2
# The first writes to /opt, and the second loads a kernel module.
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
cni.bin_dir = "/run/cni/bin"
cni.conf_dir = "/run/cni"
containerd.snapshotter = "native"
# Without CAP_SYS_RESOURCE, runc may not lower a score.
restrict_oom_score_adj = true
sandbox_image = "localhost/busybox:1"
TOML
cat >>/run/kubelet.yaml <<YAML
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
for image in /run/image.tar ../image-*.tar; do
  if [ -f "$image" ]; then
    ctr --namespace k8s.io images import --snapshotter native "$image"
  fi
done
exec kubelet --config /run/kubelet.yaml --cert-dir "$PWD/pki" --node-ip "$address" \
  --bootstrap-kubeconfig "$PWD/bootstrap.kubeconfig" --kubeconfig "$PWD/kubeconfig"
