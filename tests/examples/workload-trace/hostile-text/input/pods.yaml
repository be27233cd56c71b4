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
    name: web-6c9f-a1b
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: web, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: web-6c9f}
  spec:
    containers:
    - {name: web}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: web
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: queue-6c9f-c2d
    namespace: shop
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: queue, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: queue-6c9f}
  spec:
    containers:
    - {name: queue}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: queue
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z',
          message: "FATAL \e[2J\e]0;title\alogin refused for postgres://shop:CANARY1@db/shop\n"}
