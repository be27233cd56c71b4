apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: worker-0, creationTimestamp: '2026-02-08T12:00:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
- apiVersion: v1
  kind: Node
  metadata: {name: worker-1, creationTimestamp: '2026-02-08T12:00:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
