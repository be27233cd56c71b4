apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: worker-0.freediskspacefailed, namespace: default}
  involvedObject: {kind: Node, name: worker-0}
  type: Warning
  reason: FreeDiskSpaceFailed
  message: Failed to garbage collect required amount of images. Attempted to free 9663676416 bytes, but only found 0 bytes
    eligible to free.
  lastTimestamp: '2026-03-10T11:59:00Z'
