apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec:
    managementState: Managed
    unsupportedConfigOverrides:
      apiServerArguments:
        event-ttl: [1h]
        max-requests-inflight: '2000'
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', message: '"configmap/config": error unmarshaling JSON: while decoding JSON: json: cannot unmarshal string into
        Go struct field KubeAPIServerConfig.apiServerArguments of type v1.Arguments', status: 'True', type: TargetConfigControllerDegraded}
    latestAvailableRevision: 9
    nodeStatuses:
    - {currentRevision: 9, nodeName: m0}
    - {currentRevision: 9, nodeName: m1}
    - {currentRevision: 9, nodeName: m2}
kind: List
