apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec:
    managementState: Managed
    unsupportedConfigOverrides:
      apiServerArguments:
        old-flag: ['1']
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 20, targetRevision: 21}
    - {nodeName: m1, currentRevision: 20}
    - {nodeName: m2, currentRevision: 20}
    latestAvailableRevision: 21
    conditions:
    - {type: StaticPodsDegraded, status: 'True', message: 'pod/kube-apiserver-m0 container "kube-apiserver" is waiting: CrashLoopBackOff: back-off 5m0s', lastTransitionTime: '2025-03-04T09:00:00Z'}
