apiVersion: v1
kind: List
items:
- apiVersion: events.k8s.io/v1
  kind: Event
  metadata: {name: e1, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  note: 'Status for clusteroperator/widget changed: Progressing changed from False to True ("Waiting for the Deployment")'
  deprecatedCount: 1
  deprecatedFirstTimestamp: '2025-03-04T10:00:00Z'
  deprecatedLastTimestamp: '2025-03-04T10:00:00Z'
  eventTime: null
- apiVersion: events.k8s.io/v1
  kind: Event
  metadata: {name: e2, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  note: 'Status for clusteroperator/widget changed: status.versions changed from [{"operator" "4.17.1"}] to [{"operator" "4.17.3"}]'
  deprecatedCount: 1
  deprecatedFirstTimestamp: '2025-03-04T10:00:06Z'
  deprecatedLastTimestamp: '2025-03-04T10:00:06Z'
  eventTime: null
- apiVersion: events.k8s.io/v1
  kind: Event
  metadata: {name: e3, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  note: 'Status for clusteroperator/widget changed: Progressing changed from True to False ("")'
  deprecatedCount: 1
  deprecatedFirstTimestamp: '2025-03-04T10:00:06Z'
  deprecatedLastTimestamp: '2025-03-04T10:00:06Z'
  eventTime: null
