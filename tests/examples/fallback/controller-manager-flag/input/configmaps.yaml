apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-4, namespace: openshift-kube-controller-manager}
  data: {reason: required configmap/config has changed, revision: '4'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-controller-manager-pod-4, namespace: openshift-kube-controller-manager}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-controller-manager","image":"registry.example/kube-controller-manager:1","args":["set -e\nexec kube-controller-manager --config=/c \\\n  -v=2"]}]}}',
    forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-4, namespace: openshift-kube-controller-manager}
  data: {config.yaml: '{"extendedArguments":{"a":["1"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-5, namespace: openshift-kube-controller-manager}
  data: {reason: required configmap/config has changed, revision: '5'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-controller-manager-pod-5, namespace: openshift-kube-controller-manager}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-controller-manager","image":"registry.example/kube-controller-manager:1","args":["set -e\nexec kube-controller-manager --config=/c \\\n  -v=2 --workers=many"]}]}}',
    forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-5, namespace: openshift-kube-controller-manager}
  data: {config.yaml: '{"extendedArguments":{"a":["1"],"workers":["many"]}}'}
