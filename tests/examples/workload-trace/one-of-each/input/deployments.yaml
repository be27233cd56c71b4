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
  metadata: {name: image, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: image}
    template:
      metadata:
        labels: {app: image}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: config, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: config}
    template:
      metadata:
        labels: {app: config}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: oom, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: oom}
    template:
      metadata:
        labels: {app: oom}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: probe, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: probe}
    template:
      metadata:
        labels: {app: probe}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: sandbox, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: sandbox}
    template:
      metadata:
        labels: {app: sandbox}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: large, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: large}
    template:
      metadata:
        labels: {app: large}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: evicted, namespace: shop, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: evicted}
    template:
      metadata:
        labels: {app: evicted}
  status:
    observedGeneration: 1
    replicas: 1
    readyReplicas: 0
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
