apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', message: '1 nodes are failing on revision 6:

        installer: no space left on device', status: 'True', type: NodeInstallerDegraded}
    latestAvailableRevision: 6
    nodeStatuses:
    - currentRevision: 5
      lastFailedCount: 1
      lastFailedReason: InstallerFailed
      lastFailedRevision: 6
      lastFailedRevisionErrors: ['installer: no space left on device']
      lastFailedTime: '2025-03-04T10:04:00Z'
      nodeName: sno
      targetRevision: 6
kind: List
