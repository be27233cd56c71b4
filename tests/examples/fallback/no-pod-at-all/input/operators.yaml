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
    - {currentRevision: 6, nodeName: sno}
kind: List
