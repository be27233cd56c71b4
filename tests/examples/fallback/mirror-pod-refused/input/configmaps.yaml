apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-13, namespace: openshift-etcd}
  data: {reason: required configmap/config has changed, revision: '13'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: etcd-pod-13, namespace: openshift-etcd}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"etcd","image":"registry.example/etcd:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-14, namespace: openshift-etcd}
  data: {reason: required secret/etcd-all-certs has changed, revision: '14'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: etcd-pod-14, namespace: openshift-etcd}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"etcd","image":"registry.example/etcd:1"}]}}', forceRedeploymentReason: ''}
