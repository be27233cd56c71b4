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
      currentRevision: 14
      lastFailedRevision: 13
      lastFailedReason: OperandFailedFallback
      lastFallbackCount: 2
      lastFailedTime: '2025-03-04T10:00:00Z'
      lastFailedRevisionErrors: ['fallback to last-known-good revision 12 took place after: waiting for kube-apiserver static pod to listen on port 6443: Get "https://localhost:6443/healthz/etcd": connection
          refused (NetworkError)']
    latestAvailableRevision: 14
