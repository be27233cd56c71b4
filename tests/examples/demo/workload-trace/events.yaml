apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: image-registry-6c9f-x2k.failedscheduling, namespace: openshift-image-registry}
  involvedObject: {kind: Pod, name: image-registry-6c9f-x2k, namespace: openshift-image-registry}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: persistentvolumeclaim "registry-storage" is being deleted.'
  lastTimestamp: '2026-03-10T12:00:00Z'
