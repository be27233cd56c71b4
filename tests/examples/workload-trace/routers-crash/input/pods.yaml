apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: router-default-6c9f-a1b
    namespace: openshift-ingress
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: router-default, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: router-default-6c9f}
  spec:
    containers:
    - {name: router}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: router
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z',
          message: '[ALERT] (9) : Binding for frontend public: cannot bind socket (Address already in use) for [0.0.0.0:80]

            I0310 11:58:00.000000       1 router.go:669] shutting down

            '}
- apiVersion: v1
  kind: Pod
  metadata:
    name: router-default-6c9f-c2d
    namespace: openshift-ingress
    creationTimestamp: '2026-03-10T11:18:00Z'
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
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: router
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z',
          message: '[ALERT] (9) : Binding for frontend public: cannot bind socket (Address already in use) for [0.0.0.0:80]

            I0310 11:58:00.000000       1 router.go:669] shutting down

            '}
