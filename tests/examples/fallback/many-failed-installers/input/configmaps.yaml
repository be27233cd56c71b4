apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-23, namespace: openshift-kube-apiserver}
  data: {reason: required configmap/config has changed, revision: '23'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-23, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-23, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-24, namespace: openshift-kube-apiserver}
  data: {reason: required secret/etcd-client has changed, revision: '24'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-24, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-24, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"]}}'}
