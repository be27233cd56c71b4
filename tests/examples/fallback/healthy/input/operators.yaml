apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 9}
    - {nodeName: m1, currentRevision: 9}
    - {nodeName: m2, currentRevision: 9}
    latestAvailableRevision: 9
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 4}
    - {nodeName: m1, currentRevision: 4}
    - {nodeName: m2, currentRevision: 4}
    latestAvailableRevision: 4
- apiVersion: operator.openshift.io/v1
  kind: KubeControllerManager
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 7}
    - {nodeName: m1, currentRevision: 7}
    - {nodeName: m2, currentRevision: 7}
    latestAvailableRevision: 7
- apiVersion: operator.openshift.io/v1
  kind: KubeScheduler
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 6}
    - {nodeName: m1, currentRevision: 6}
    - {nodeName: m2, currentRevision: 6}
    latestAvailableRevision: 6
