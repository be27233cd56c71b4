# Between runtime.sh and host.sh: the image, the network and the kubelet's settings for pods.

# A failed pull must read the same on each machine.
unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY

(cd /run/image && pack_image /run/image.tar localhost/busybox:1 '"Cmd": ["sleep", "inf"]')

mkdir -p /run/cni/bin
for plugin in bridge host-local loopback; do
  ln -s "$(command -v cni-$plugin)" /run/cni/bin/$plugin
done
number=${address##*.}
cat >/run/cni/10.conflist <<JSON
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni$number",
  "isDefaultGateway": true, "ipam": {"type": "host-local", "subnet": "10.244.$number.0/24"}}]}
JSON

cat >/run/kubelet.yaml <<YAML
# Nothing answers there, but without it each pod gets a warning event.
clusterDNS: [192.0.2.253]
featureGates: {KubeletCrashLoopBackOffMax: true}
crashLoopBackOff: {maxContainerRestartPeriod: 4s}
# A watch that takes over a second to start gives a healthy pod a FailedMount warning.
configMapAndSecretChangeDetectionStrategy: Get
# It renews its Lease after a quarter of this.
nodeLeaseDurationSeconds: 8
YAML
