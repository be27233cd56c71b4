apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: worker-4.1, namespace: openshift-machine-config-operator}
  involvedObject: {kind: Node, name: worker-4}
  reason: DrainThresholdExceeded
  lastTimestamp: '2025-11-04T13:10:00Z'
  message: 'Drain failed: error when waiting for pod "job-7" in namespace "batch" to terminate: global timeout reached: 1m30s'
