apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', message: '2 of 3 members are available, m2 is unhealthy', status: 'True', type: EtcdMembersDegraded}
    - {lastTransitionTime: '2025-03-04T09:00:00Z', message: etcd cluster has quorum of 2 and 2 healthy members which is not fault tolerant, status: 'True', type: RevisionControllerDegraded}
    latestAvailableRevision: 4
    nodeStatuses:
    - {currentRevision: 4, nodeName: m0}
    - {currentRevision: 4, nodeName: m1}
    - {currentRevision: 4, nodeName: m2}
kind: List
