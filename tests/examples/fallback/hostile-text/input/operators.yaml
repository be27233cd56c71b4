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
        ? "x\e[2J'$(id)\"\n~/.`y`"
        : ["x\e[2J'$(id)\"\n~/.`y`"]
        vault-api-key: [CANARY-1]
        proxy: ['http://joe:CANARY-2@proxy.example']
  status:
    nodeStatuses:
    - nodeName: "x\e[2J'$(id)\"\n~/.`y`"
      currentRevision: 12
      targetRevision: 13
      lastFailedRevision: 13
      lastFailedReason: OperandFailedFallback
      lastFallbackCount: 1
      lastFailedTime: '2025-03-04T10:00:00Z'
      lastFailedRevisionErrors: ["fallback to last-known-good revision 12 took place after: x\e[2J'$(id)\"\n~/.`y`\ninvalid key CANARY-1 (NetworkError)"]
    latestAvailableRevision: 13
