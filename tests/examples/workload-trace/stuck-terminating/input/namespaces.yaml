apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Namespace
  metadata: {name: staging, deletionTimestamp: '2026-03-10T07:00:00Z'}
  status:
    conditions:
    - {type: NamespaceFinalizersRemaining, status: 'True', lastTransitionTime: '2026-03-10T07:00:00Z', reason: SomeFinalizersRemain,
      message: 'Some content in the namespace has finalizers remaining: backup.example/snapshot in 1 resource instances'}
