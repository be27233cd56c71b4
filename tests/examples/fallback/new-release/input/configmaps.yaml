apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-20, namespace: openshift-kube-apiserver}
  data: {reason: required configmap/config has changed, revision: '20'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-20, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-20, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"old-flag":["1"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-21, namespace: openshift-kube-apiserver}
  data: {reason: required configmap/config has changed, revision: '21'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-21, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:2","env":[{"name":"RELEASE","value":"2"}]}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-21, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"old-flag":["1"],"new-default":["on"]}}'}
