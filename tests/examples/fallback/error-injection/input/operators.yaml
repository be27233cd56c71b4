apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeScheduler
  metadata: {name: cluster}
  spec:
    managementState: Managed
    unsupportedConfigOverrides:
      installerErrorInjection: {failPropability: 1.0}
  status:
    nodeStatuses:
    - nodeName: m0
      currentRevision: 2
      targetRevision: 3
      lastFailedRevision: 3
      lastFailedReason: InstallerFailed
      lastFailedCount: 5000
      lastFailedTime: '2025-03-04T10:00:00Z'
      lastFailedRevisionErrors: ['installer: F0304 10:00:00.0 1 cmd.go:1] injected']
    latestAvailableRevision: 3
