apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-demo-operator}
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/widget changed: Available changed from True to False ("\x1b[2J$(id)`id`\n\"q\" </script><img src=x onerror=alert(1)> | [a](b) \u202e https://u:CANARY@proxy.test")'
  count: 1
  firstTimestamp: '2025-03-04T10:00:00Z'
  lastTimestamp: '2025-03-04T10:00:00Z'
