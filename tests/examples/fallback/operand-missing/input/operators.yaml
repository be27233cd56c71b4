apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    latestAvailableRevision: 4
    nodeStatuses:
    - {currentRevision: 4, nodeName: sno-1}
- apiVersion: operator.openshift.io/v1
  kind: KubeControllerManager
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    latestAvailableRevision: 7
    nodeStatuses:
    - {currentRevision: 7, nodeName: sno-1}
- apiVersion: operator.openshift.io/v1
  kind: KubeScheduler
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    latestAvailableRevision: 6
    nodeStatuses:
    - {currentRevision: 6, nodeName: sno-1}
kind: List
