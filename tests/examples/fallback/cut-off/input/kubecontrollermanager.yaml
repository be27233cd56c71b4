apiVersion: operator.openshift.io/v1
kind: KubeControllerManager
metadata:
  name: cluster
status:
  nodeStatuses:
  - currentRevision: 7
    nodeName: m0
