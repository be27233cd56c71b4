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
        event-ttl: [1h]
        max-inflight: ['800']
  status:
    nodeStatuses:
    - {nodeName: sno, currentRevision: 12, targetRevision: 13}
    latestAvailableRevision: 13
