apiVersion: operator.openshift.io/v1
kind: KubeScheduler
metadata:
  name: cluster
status:
  conditions:
  - {type: StaticPodsAvailable, status: 'True', message: 3 nodes are active; 3 nodes are at revision 6}
  latestAvailableRevision: 6
  nodeStatuses:
  - currentRevision: 6
    nodeName: m0
