apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 8, targetRevision: 9}
    - {nodeName: m1, currentRevision: 8}
    - {nodeName: m2, currentRevision: 8}
    latestAvailableRevision: 9
    conditions:
    - {type: StaticPodsDegraded, status: 'True', message: 'pod/etcd-m0 container "etcd" is waiting: CrashLoopBackOff: back-off 5m0s', lastTransitionTime: '2025-03-04T09:00:00Z'}
