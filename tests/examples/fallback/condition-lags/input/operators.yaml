apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', message: a static pod kube-apiserver-sno was rolled back to revision 6 due to a refused connection, status: 'True',
      type: StaticPodFallbackRevisionDegraded}
    latestAvailableRevision: 7
    nodeStatuses:
    - {currentRevision: 7, nodeName: sno}
kind: List
