apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Service
  metadata: {name: web, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    selector: {app: web}
