apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-cluster-version}
  reason: PreconditionBlock
  message: 'Preconditions failed for payload loaded version="4.17.1" image="registry.example.test/release@sha256:342e31372e31": Precondition "ClusterVersionRollback" failed because of "LowDesiredVersion":
    4.17.1 is less than the current target 4.17.3'
  count: 1
  firstTimestamp: '2025-03-04T09:00:00Z'
  lastTimestamp: '2025-03-04T09:00:00Z'
