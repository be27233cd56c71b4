apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec:
    managementState: Managed
    unsupportedConfigOverrides:
      apiServerArguments: {v: '4'}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 9}
    - {nodeName: m1, currentRevision: 9}
    - {nodeName: m2, currentRevision: 9}
    latestAvailableRevision: 9
    conditions:
    - {type: TargetConfigControllerDegraded, status: 'True', message: '"configmap/config": cannot unmarshal string into a list', lastTransitionTime: '2025-03-04T09:00:00Z'}
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec:
    managementState: Managed
    unsupportedConfigOverrides: {}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 4}
    latestAvailableRevision: 4
