apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: registry-storage
    namespace: openshift-image-registry
    deletionTimestamp: '2026-03-10T11:16:00Z'
    finalizers: [kubernetes.io/pvc-protection]
  status: {phase: Bound}
