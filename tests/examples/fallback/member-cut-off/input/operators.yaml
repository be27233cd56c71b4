apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', message: '2 of 3 members are available, m2 is unhealthy', status: 'True', type: EtcdMembersDegraded}
    latestAvailableRevision: 5
    nodeStatuses:
    - {currentRevision: 5, nodeName: m0}
    - {currentRevision: 5, nodeName: m1}
    - {currentRevision: 4, nodeName: m2, targetRevision: 5}
kind: List
