apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - nodeName: m0
      currentRevision: 2
      lastFailedRevision: 3
      lastFailedRevisionErrors: ['installer: no space left on device']
    latestAvailableRevision: 3
