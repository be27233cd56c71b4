apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: web-6c9f.failedcreate, namespace: shop}
  involvedObject: {kind: ReplicaSet, name: web-6c9f, namespace: shop}
  type: Warning
  reason: FailedCreate
  message: 'Error creating: pods "web-6c9f-a1b" is forbidden: exceeded quota: team, requested: pods=1, used: pods=4, limited:
    pods=4'
  lastTimestamp: '2026-03-10T11:55:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: web-admin-7d4b.failedcreate, namespace: shop}
  involvedObject: {kind: ReplicaSet, name: web-admin-7d4b, namespace: shop}
  type: Warning
  reason: FailedCreate
  message: 'Error creating: pods "web-admin-7d4b-" is forbidden: no PriorityClass with name high was found'
  lastTimestamp: '2026-03-10T11:59:00Z'
