apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: master-0, creationTimestamp: '2026-03-10T11:41:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-03-10T11:42:00Z'}
