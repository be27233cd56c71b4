apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-cluster-version}
  reason: PreconditionsPassed
  message: preconditions passed for payload loaded version="4.17.3" image="registry.example.test/release@sha256:342e31372e33"
  count: 1
  firstTimestamp: '2025-03-04T09:59:58Z'
  lastTimestamp: '2025-03-04T09:59:58Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e2, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Progressing changed from False to True ("rolling out")'
  count: 1
  firstTimestamp: '2025-03-04T10:02:00Z'
  lastTimestamp: '2025-03-04T10:02:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e3, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Degraded message changed from "" to "MembersDegraded: 2 of 3"'
  count: 1
  firstTimestamp: '2025-03-04T10:04:00Z'
  lastTimestamp: '2025-03-04T10:04:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e4, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Progressing changed from True to False (""),status.versions changed from [{"operator" "4.17.1"}] to [{"operator" "4.17.3"}]'
  count: 1
  firstTimestamp: '2025-03-04T10:09:00Z'
  lastTimestamp: '2025-03-04T10:09:00Z'
