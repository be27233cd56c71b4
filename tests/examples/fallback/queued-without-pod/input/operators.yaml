apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeControllerManager
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 4, targetRevision: 5}
    - {nodeName: m1, currentRevision: 4}
    - {nodeName: m2, currentRevision: 4}
    latestAvailableRevision: 5
    conditions:
    - {type: NodeInstallerProgressing, status: 'True', lastTransitionTime: '2025-03-04T09:00:00Z'}
