apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: router-default, namespace: openshift-ingress, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: router-default}
    template:
      metadata:
        labels: {app: router-default}
  status:
    observedGeneration: 1
    replicas: 2
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
