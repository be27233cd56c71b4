apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: db}
    template:
      metadata:
        labels: {app: db}
  status: {observedGeneration: 1, replicas: 1, readyReplicas: 0}
