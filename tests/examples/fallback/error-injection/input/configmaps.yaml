apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-2, namespace: openshift-kube-scheduler}
  data: {reason: required configmap/config has changed, revision: '2'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-scheduler-pod-2, namespace: openshift-kube-scheduler}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-scheduler","image":"registry.example/kube-scheduler:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-2, namespace: openshift-kube-scheduler}
  data: {config.yaml: '{}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-3, namespace: openshift-kube-scheduler}
  data: {reason: required secret/serving-cert has changed, revision: '3'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-scheduler-pod-3, namespace: openshift-kube-scheduler}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-scheduler","image":"registry.example/kube-scheduler:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-3, namespace: openshift-kube-scheduler}
  data: {config.yaml: '{}'}
