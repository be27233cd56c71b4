apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: coredns-6c9f-a1b
    namespace: kube-system
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: coredns, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: coredns-6c9f}
  spec:
    containers:
    - {name: coredns}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: coredns
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: image-6c9f-a1b
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: image, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: image-6c9f}
  spec:
    containers:
    - {name: image, image: 'registry.example/shop/web:2.4.1'}
    nodeName: worker-0
  status:
    phase: Pending
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: image
      state:
        waiting: {reason: ErrImagePull, message: 'reading manifest 2.4.1 in registry.example/shop/web: manifest unknown'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: config-6c9f-a1b
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: config, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: config-6c9f}
  spec:
    containers:
    - {name: config}
    nodeName: worker-0
  status:
    phase: Pending
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: config
      state:
        waiting: {reason: CreateContainerConfigError, message: secret "login" not found}
- apiVersion: v1
  kind: Pod
  metadata:
    name: oom-6c9f-a1b
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: oom, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: oom-6c9f}
  spec:
    containers:
    - name: oom
      resources:
        limits: {memory: 128Mi}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: oom
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 137, reason: OOMKilled, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: probe-6c9f-a1b
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: probe, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: probe-6c9f}
  spec:
    containers:
    - {name: probe}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: probe
      ready: false
      state:
        running: {startedAt: '2026-03-10T11:18:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: sandbox-6c9f-a1b
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: sandbox, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: sandbox-6c9f}
  spec:
    containers:
    - {name: sandbox}
    nodeName: worker-0
  status:
    phase: Pending
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: sandbox
      state:
        waiting: {reason: ContainerCreating}
- apiVersion: v1
  kind: Pod
  metadata:
    name: large-6c9f-a1b
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: large, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: large-6c9f}
  spec:
    containers:
    - name: large
      resources:
        requests: {cpu: '64'}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: Unschedulable, message: '0/2
        nodes are available: 2 Insufficient cpu.'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: evicted-6c9f-a1b
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: evicted, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: evicted-6c9f}
  spec:
    containers:
    - {name: evicted}
    nodeName: worker-0
  status:
    phase: Failed
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    reason: Evicted
    message: Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.
