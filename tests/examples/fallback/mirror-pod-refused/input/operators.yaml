apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 13, targetRevision: 14}
    - {nodeName: m1, currentRevision: 13}
    - {nodeName: m2, currentRevision: 13}
    latestAvailableRevision: 14
    conditions:
    - {type: MissingStaticPodControllerDegraded, status: 'True', message: 'static pod lifecycle failure - static pod: "etcd" in namespace: "openshift-etcd" for revision: 14 on node: "m0" didn''t show up,
        waited: 3m0s', lastTransitionTime: '2025-03-04T09:00:00Z'}
