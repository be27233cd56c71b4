apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: console-6c9f-new.unhealthy, namespace: openshift-console}
  involvedObject: {kind: Pod, name: console-6c9f-new, namespace: openshift-console}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: dial tcp 10.128.0.9:8443: connect: connection refused'
  lastTimestamp: '2026-03-10T12:00:00Z'
