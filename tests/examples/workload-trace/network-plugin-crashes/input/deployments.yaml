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
