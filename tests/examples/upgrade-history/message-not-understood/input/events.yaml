apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Degraded changed from False to True ("SyncDegraded: cut sh'
  count: 1
  firstTimestamp: '2025-03-04T10:00:00Z'
  lastTimestamp: '2025-03-04T10:00:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e2, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available turned purple'
  count: 1
  firstTimestamp: '2025-03-04T10:01:00Z'
  lastTimestamp: '2025-03-04T10:01:00Z'
