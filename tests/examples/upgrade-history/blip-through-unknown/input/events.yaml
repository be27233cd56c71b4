apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/storage changed: Available changed from Unknown to True ("")'
  count: 1
  firstTimestamp: '2025-03-04T10:00:00Z'
  lastTimestamp: '2025-03-04T10:00:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e2, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/storage changed: Available changed from True to Unknown (""),status.versions changed from [{"operator" "1"} {"Driver" "1"}] to [{"operator" "2"}]'
  count: 1
  firstTimestamp: '2025-03-04T10:00:00Z'
  lastTimestamp: '2025-03-04T10:00:00Z'
