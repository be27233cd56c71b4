apiVersion: operator.openshift.io/v1
kind: Etcd
metadata:
  name: cluster
status:
  latestAvailableRevision: 4
  nodeStatuses:
  - currentRevision: 4
    nodeName: m0
  - currentRevision: 4
