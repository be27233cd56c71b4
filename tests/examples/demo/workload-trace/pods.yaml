apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: dns-operator-6c9f-a1b
    namespace: openshift-dns-operator
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: dns-operator, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: dns-operator-6c9f}
  spec:
    containers:
    - {name: dns-operator}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: dns-operator
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: image-registry-6c9f-x2k
    namespace: openshift-image-registry
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: image-registry, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: image-registry-6c9f}
  spec:
    containers:
    - {name: registry}
    volumes:
    - name: storage
      persistentVolumeClaim: {claimName: registry-storage}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: Unschedulable, message: '0/2
        nodes are available: persistentvolumeclaim "registry-storage" is being deleted. preemption: 0/2 nodes are available:
        2 Preemption is not helpful for scheduling.'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: image-registry-6c9f-z7m
    namespace: openshift-image-registry
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: image-registry, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: image-registry-6c9f}
  spec:
    containers:
    - {name: registry}
    volumes:
    - name: storage
      persistentVolumeClaim: {claimName: registry-storage}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: Unschedulable, message: '0/2
        nodes are available: persistentvolumeclaim "registry-storage" is being deleted. preemption: 0/2 nodes are available:
        2 Preemption is not helpful for scheduling.'}
