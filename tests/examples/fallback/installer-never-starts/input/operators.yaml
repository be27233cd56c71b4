apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions: []
    latestAvailableRevision: 6
    nodeStatuses:
    - {currentRevision: 5, nodeName: m0, targetRevision: 6}
    - {currentRevision: 5, nodeName: m1}
    - {currentRevision: 5, nodeName: m2}
kind: List
