apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-12, namespace: openshift-kube-apiserver, creationTimestamp: '2025-03-04T07:50:00Z'}
  data: {reason: required configmap/config has changed, revision: '12'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-12, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-12, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-13, namespace: openshift-kube-apiserver, creationTimestamp: '2025-03-04T09:52:00Z'}
  data: {reason: required configmap/config has changed, revision: '13'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-13, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-13, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"],"max-inflight":["800"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-14, namespace: openshift-kube-apiserver, creationTimestamp: '2025-03-04T10:04:00Z'}
  data: {reason: required secret/etcd-client has changed, revision: '14'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-14, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-14, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"],"max-inflight":["800"]}}'}
