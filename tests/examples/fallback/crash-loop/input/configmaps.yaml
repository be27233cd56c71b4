apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-158, namespace: openshift-kube-apiserver}
  data: {reason: required secret/etcd-client has changed, revision: '158'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-158, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-158, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-159, namespace: openshift-kube-apiserver}
  data: {reason: required secret/etcd-client has changed, revision: '159'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-159, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-159, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-160, namespace: openshift-kube-apiserver}
  data: {reason: required secret/etcd-client has changed, revision: '160'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-160, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-160, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"]}}'}
