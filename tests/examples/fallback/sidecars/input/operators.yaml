apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeControllerManager
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions: []
    latestAvailableRevision: 7
    nodeStatuses:
    - {currentRevision: 7, nodeName: m0}
    - {currentRevision: 7, nodeName: m1}
    - {currentRevision: 7, nodeName: m2}
kind: List
