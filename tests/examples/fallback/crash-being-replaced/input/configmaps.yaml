apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-6, namespace: openshift-kube-scheduler}
  data: {reason: required configmap/config has changed, revision: '6'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-scheduler-pod-6, namespace: openshift-kube-scheduler}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-scheduler","image":"registry.example/kube-scheduler:1","args":["--a=1"]}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-6, namespace: openshift-kube-scheduler}
  data: {config.yaml: '{}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-7, namespace: openshift-kube-scheduler}
  data: {reason: required configmap/config has changed, revision: '7'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-scheduler-pod-7, namespace: openshift-kube-scheduler}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-scheduler","image":"registry.example/kube-scheduler:1","args":["--a=1","--burst=9"]}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-7, namespace: openshift-kube-scheduler}
  data: {config.yaml: '{}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-8, namespace: openshift-kube-scheduler, creationTimestamp: '2025-03-04T10:04:00Z'}
  data: {reason: required configmap/config has changed, revision: '8'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-scheduler-pod-8, namespace: openshift-kube-scheduler}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-scheduler","image":"registry.example/kube-scheduler:1","args":["--a=1"]}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-8, namespace: openshift-kube-scheduler}
  data: {config.yaml: '{}'}
