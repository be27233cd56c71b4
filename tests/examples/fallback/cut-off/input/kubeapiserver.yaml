apiVersion: operator.openshift.io/v1
kind: KubeAPIServer
metadata:
  name: cluster
status:
  latestAvailableRevision: 9
  nodeStatuses:
  - currentRevision: 9
    nodeName: m0
