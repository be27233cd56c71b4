apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: router-default-6c9f-a1b
    namespace: openshift-ingress
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: router-default, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: router-default-6c9f}
  spec:
    containers:
    - {name: router}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: router
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: router-default-6c9f-c2d
    namespace: openshift-ingress
    creationTimestamp: '2026-03-10T11:42:00Z'
    labels: {app: router-default, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: router-default-6c9f}
  spec:
    containers:
    - {name: router}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-10T11:42:00Z', reason: Unschedulable, message: '0/2
        nodes are available: 1 node(s) didn''t have free ports for the requested pod ports, 1 node(s) were unschedulable.'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: dns-default-a1b
    namespace: openshift-dns
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: dns-default}
    ownerReferences:
    - {kind: DaemonSet, name: dns-default}
  spec:
    containers:
    - {name: dns-default}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:52:00Z'}
    containerStatuses:
    - {name: dns-default, ready: true}
- apiVersion: v1
  kind: Pod
  metadata:
    name: dns-default-c2d
    namespace: openshift-dns
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: dns-default}
    ownerReferences:
    - {kind: DaemonSet, name: dns-default}
  spec:
    containers:
    - {name: dns-default}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: dns-default
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
