apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Degraded set to False (""),Progressing set to Unknown (""),Available set to Unknown (""),status.relatedObjects changed from [] to [{"" "namespaces"
    "" "demo"}]'
  count: 1
  firstTimestamp: '2025-03-04T10:00:00Z'
  lastTimestamp: '2025-03-04T10:00:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e2, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: {"conditions":[{"type":"Available","status":"Unknown"}],"


    A: extension":null}



    B: versions":[{"name":"operator","version":"4.17.3"}],"extension":null}



    '
  count: 2
  firstTimestamp: '2025-03-04T10:00:04Z'
  lastTimestamp: '2025-03-04T10:00:05Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e3, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Progressing changed from Unknown to True ("Waiting for the Deployment"),Available changed from Unknown to False ("Waiting for the Deployment")'
  count: 1
  firstTimestamp: '2025-03-04T10:00:05Z'
  lastTimestamp: '2025-03-04T10:00:05Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e4, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Degraded message changed from "" to "SyncDegraded: \"a\",Degraded changed from False to True (\"b\")"'
  count: 1
  firstTimestamp: '2025-03-04T10:00:30Z'
  lastTimestamp: '2025-03-04T10:00:30Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e5, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available changed from False to True ("")'
  count: 1
  firstTimestamp: '2025-03-04T10:00:44Z'
  lastTimestamp: '2025-03-04T10:00:44Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e6, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Progressing changed from True to False ("")'
  count: 1
  firstTimestamp: '2025-03-04T10:00:56Z'
  lastTimestamp: '2025-03-04T10:00:56Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e7, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available changed from True to False ("Waiting for the Deployment")'
  count: 3
  firstTimestamp: '2025-03-04T10:20:00Z'
  lastTimestamp: '2025-03-04T10:40:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e8, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available changed from False to True ("")'
  count: 3
  firstTimestamp: '2025-03-04T10:20:02Z'
  lastTimestamp: '2025-03-04T10:40:00Z'
