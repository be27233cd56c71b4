apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: prometheus-operator-6c9f-a1b.failedmount, namespace: openshift-monitoring}
  involvedObject: {kind: Pod, name: prometheus-operator-6c9f-a1b, namespace: openshift-monitoring}
  type: Warning
  reason: FailedMount
  message: 'MountVolume.SetUp failed for volume "tls" : secret "prometheus-operator-tls" not found'
  lastTimestamp: '2026-03-10T11:59:00Z'
