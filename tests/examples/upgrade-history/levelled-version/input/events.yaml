apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Progressing changed from False to True ("Waiting for the Deployment")'
  count: 1
  firstTimestamp: '2025-03-04T10:00:00Z'
  lastTimestamp: '2025-03-04T10:00:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e2, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: status.versions changed from [{"operator" "4.17.1"}] to [{"operator" "4.17.3"}]'
  count: 1
  firstTimestamp: '2025-03-04T10:00:06Z'
  lastTimestamp: '2025-03-04T10:00:06Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e3, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Progressing changed from True to False ("")'
  count: 1
  firstTimestamp: '2025-03-04T10:00:06Z'
  lastTimestamp: '2025-03-04T10:00:06Z'
