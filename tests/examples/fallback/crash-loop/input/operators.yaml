apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 158, targetRevision: 160}
    - {nodeName: m1, currentRevision: 158}
    - {nodeName: m2, currentRevision: 158}
    latestAvailableRevision: 160
    conditions:
    - {type: StaticPodsDegraded, status: 'True', message: 'pod/kube-apiserver-m0 container "kube-apiserver" is waiting: CrashLoopBackOff: back-off 5m0s', lastTransitionTime: '2025-03-04T09:00:00Z'}
