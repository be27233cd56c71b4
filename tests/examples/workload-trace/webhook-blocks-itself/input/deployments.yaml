apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: coredns, namespace: kube-system, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: coredns}
    template:
      metadata:
        labels: {app: coredns}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 1
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: admission, namespace: policy, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: admission}
    template:
      metadata:
        labels: {app: admission}
  status:
    observedGeneration: 1
    replicas: 0
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    - {type: ReplicaFailure, status: 'True', lastTransitionTime: '2026-03-10T11:18:00Z', reason: FailedCreate, message: 'Internal
        error occurred: failed calling webhook "pods.policy.example": failed to call webhook: Post "https://admission.policy.svc:443/validate?timeout=10s":
        no endpoints available for service "admission"'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
  status:
    observedGeneration: 1
    replicas: 0
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    - {type: ReplicaFailure, status: 'True', lastTransitionTime: '2026-03-10T11:18:00Z', reason: FailedCreate, message: 'Internal
        error occurred: failed calling webhook "pods.policy.example": failed to call webhook: Post "https://admission.policy.svc:443/validate?timeout=10s":
        no endpoints available for service "admission"'}
