apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: dns-operator, namespace: openshift-dns-operator, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: dns-operator}
    template:
      metadata:
        labels: {app: dns-operator}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 1
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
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
    - {type: ReplicaFailure, status: 'True', lastTransitionTime: '2026-03-10T11:18:00Z', reason: FailedCreate, message: 'pods
        "web-6c9f-" is forbidden: unable to validate against any security context constraint: [provider "anyuid": Forbidden:
        not usable by user or serviceaccount, provider restricted-v2: .containers[0].runAsUser: Invalid value: 0: must be
        in the ranges: [1000650000, 1000659999], provider "privileged": Forbidden: not usable by user or serviceaccount]'}
