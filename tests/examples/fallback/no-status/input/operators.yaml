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
