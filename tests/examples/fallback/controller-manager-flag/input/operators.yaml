apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeControllerManager
  metadata: {name: cluster}
  spec:
    managementState: Managed
    unsupportedConfigOverrides:
      extendedArguments:
        workers: [many]
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 4, targetRevision: 5}
    - {nodeName: m1, currentRevision: 4}
    - {nodeName: m2, currentRevision: 4}
    latestAvailableRevision: 5
    conditions:
    - {type: StaticPodsDegraded, status: 'True', message: 'pod/kube-controller-manager-m0 container "kube-controller-manager" is waiting: CrashLoopBackOff: back-off 5m0s', lastTransitionTime: '2025-03-04T09:00:00Z'}
