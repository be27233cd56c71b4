apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available set to False ("no pods"),Progressing set to True (""),Degraded set to False (""),status.versions changed from [] to [{"operator" "4.17.1"}]'
  count: 1
  firstTimestamp: '2025-01-10T08:05:00Z'
  lastTimestamp: '2025-01-10T08:05:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e2, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available changed from False to True (""),Progressing changed from True to False ("")'
  count: 1
  firstTimestamp: '2025-01-10T08:15:00Z'
  lastTimestamp: '2025-01-10T08:15:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e3, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available changed from True to False ("restarting")'
  count: 1
  firstTimestamp: '2025-01-10T08:20:00Z'
  lastTimestamp: '2025-01-10T08:20:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e4, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available changed from False to True ("")'
  count: 1
  firstTimestamp: '2025-01-10T08:21:00Z'
  lastTimestamp: '2025-01-10T08:21:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e5, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Degraded changed from False to True ("MembersDegraded: 2 of 3")'
  count: 1
  firstTimestamp: '2025-01-10T08:50:00Z'
  lastTimestamp: '2025-01-10T08:50:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e6, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Degraded changed from True to False ("")'
  count: 1
  firstTimestamp: '2025-01-10T08:53:30Z'
  lastTimestamp: '2025-01-10T08:53:30Z'
