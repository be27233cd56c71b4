apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-demo-operator}
  reason: OperatorVersionChanged
  message: clusteroperator/machine-config-operator started a version change from [{operator 4.17.1}] to [{operator-image r/x@sha256:aa} {operator 4.17.3}]
  count: 1
  firstTimestamp: '2025-03-04T10:20:00Z'
  lastTimestamp: '2025-03-04T10:20:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e2, namespace: openshift-demo-operator}
  reason: 'OperatorDegraded: RequiredPoolsFailed'
  message: 'Unable to apply 4.17.3: pool master is not ready'
  count: 5
  firstTimestamp: '2025-03-04T10:35:00Z'
  lastTimestamp: '2025-03-04T10:45:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e3, namespace: openshift-demo-operator}
  reason: 'OperatorDegraded: RequiredPoolsFailed'
  message: '(combined from similar events): Unable to apply 4.17.3: 2 of 3 nodes are ready'
  count: 40
  firstTimestamp: '2025-03-04T09:00:00Z'
  lastTimestamp: '2025-03-04T10:48:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e4, namespace: openshift-demo-operator}
  reason: OperatorVersionChanged
  message: clusteroperator/machine-config-operator version changed from [{operator 4.17.1}] to [{operator-image r/x@sha256:aa} {operator 4.17.3}]
  count: 1
  firstTimestamp: '2025-03-04T10:55:00Z'
  lastTimestamp: '2025-03-04T10:55:00Z'
