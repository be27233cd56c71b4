apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - nodeName: sno
      currentRevision: 12
      targetRevision: 13
      lastFailedRevision: 13
      lastFailedReason: OperandFailedFallback
      lastFallbackCount: 1
      lastFailedTime: '2025-03-04T10:00:00Z'
      lastFailedRevisionErrors: ['fallback to last-known-good revision 12 took place after: waiting for kube-apiserver static pod to listen on port 6443: Get "https://localhost:6443/healthz/etcd": connection
          refused (NetworkError)']
    latestAvailableRevision: 13
    conditions:
    - {type: StaticPodFallbackRevisionDegraded, status: 'True', message: 'a static pod kube-apiserver-sno was rolled back to revision 13 due to waiting for kube-apiserver static pod to listen on port 6443:
        Get "https://localhost:6443/healthz/etcd": connection refused', lastTransitionTime: '2025-03-04T10:00:00Z'}
