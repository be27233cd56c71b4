apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeScheduler
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions: []
    latestAvailableRevision: 6
    nodeStatuses:
    - {currentRevision: 6, nodeName: m0}
    - {currentRevision: 6, nodeName: m1}
    - {currentRevision: 6, nodeName: m2}
kind: List
