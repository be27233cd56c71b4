apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-8, namespace: openshift-etcd}
  data: {reason: required configmap/config has changed, revision: '8'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: etcd-pod-8, namespace: openshift-etcd}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"etcd","image":"registry.example/etcd:1","env":[{"name":"ETCD_CIPHER_SUITES","value":"TLS_A"}]},{"name":"sidecar","image":"registry.example/etcd:1","env":[{"name":"ETCD_CIPHER_SUITES","value":"TLS_A"}]}]}}',
    forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-9, namespace: openshift-etcd}
  data: {reason: required configmap/etcd-pod has changed, revision: '9'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: etcd-pod-9, namespace: openshift-etcd}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"etcd","image":"registry.example/etcd:1","env":[{"name":"ETCD_CIPHER_SUITES","value":"TLS_A,TLS_MADE_UP"}]},{"name":"sidecar","image":"registry.example/etcd:1","env":[{"name":"ETCD_CIPHER_SUITES","value":"TLS_A,TLS_MADE_UP"}]}]}}',
    forceRedeploymentReason: ''}
