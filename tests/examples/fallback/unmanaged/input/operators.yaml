apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeScheduler
  metadata: {name: cluster}
  spec: {managementState: Unmanaged}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 7}
    - {nodeName: m1, currentRevision: 6}
    latestAvailableRevision: 7
