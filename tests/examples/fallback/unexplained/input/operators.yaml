apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', message: secrets "localhost-serving-signer" is forbidden, status: 'True', type: CertRotation_LocalhostServing_Degraded}
    - {lastTransitionTime: '2025-03-04T09:00:00Z', message: 'policy.example: unable to find service policy.gate', status: 'True', type: ValidatingAdmissionWebhookConfigurationError}
    - {lastTransitionTime: '2025-03-04T10:04:00Z', message: a conflict, status: 'True', type: ResourceSyncControllerDegraded}
    latestAvailableRevision: 9
    nodeStatuses:
    - {currentRevision: 9, nodeName: m0}
    - {currentRevision: 9, nodeName: m1}
    - {currentRevision: 9, nodeName: m2}
kind: List
