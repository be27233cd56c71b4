apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeScheduler
  metadata: {name: cluster}
  spec:
    managementState: Managed
    unsupportedConfigOverrides:
      arguments:
        burst: ['9']
        profiling: ['false']
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 6, targetRevision: 7}
    - {nodeName: m1, currentRevision: 6}
    - {nodeName: m2, currentRevision: 6}
    latestAvailableRevision: 7
    conditions:
    - {type: StaticPodsDegraded, status: 'True', message: 'pod/openshift-kube-scheduler-m0 container "kube-scheduler" is waiting: CrashLoopBackOff: back-off 5m0s', lastTransitionTime: '2025-03-04T09:00:00Z'}
