apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - nodeName: m0
      currentRevision: 23
      targetRevision: 24
      lastFailedRevision: 24
      lastFailedReason: InstallerFailed
      lastFailedCount: 1
      lastFailedTime: '2025-03-04T10:00:00Z'
      lastFailedRevisionErrors: ['installer: I0304 09:59:00.1 1 cmd.go:9] Copying secrets

          W0304 09:59:10.1 1 cmd.go:46] Error getting installer pods: no route to host

          W0304 09:59:20.1 1 cmd.go:46] Error getting installer pods: no route to host

          W0304 09:59:30.1 1 cmd.go:46] Error getting installer pods: no route to host

          W0304 09:59:40.1 1 cmd.go:46] Error getting installer pods: no route to host

          F0304 10:00:00.0 1 cmd.go:10] timed out waiting for the condition

          ']
    - {nodeName: m1, currentRevision: 23}
    latestAvailableRevision: 24
