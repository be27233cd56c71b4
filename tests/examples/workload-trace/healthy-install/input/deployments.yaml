apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: router-default, namespace: openshift-ingress, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: router-default}
    template:
      metadata:
        labels: {app: router-default}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:45:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: prometheus-operator, namespace: openshift-monitoring, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: prometheus-operator}
    template:
      metadata:
        labels: {app: prometheus-operator}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:45:00Z'}
