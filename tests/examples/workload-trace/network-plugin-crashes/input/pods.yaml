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
    name: kube-flannel-bad
    namespace: kube-system
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: kube-flannel}
    ownerReferences:
    - {kind: DaemonSet, name: kube-flannel}
  spec:
    containers:
    - {name: kube-flannel}
    hostNetwork: true
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: kube-flannel
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z',
          message: 'E0310 11:58:00.000000       1 main.go:343] Error registering network: failed to acquire lease: node
            "worker-0" pod cidr not assigned'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-flannel-ok
    namespace: kube-system
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: kube-flannel}
    ownerReferences:
    - {kind: DaemonSet, name: kube-flannel}
  spec:
    containers:
    - {name: kube-flannel}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: kube-flannel
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-bad
    namespace: kube-system
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: log-agent}
    ownerReferences:
    - {kind: DaemonSet, name: log-agent}
  spec:
    containers:
    - {name: log-agent}
    nodeName: worker-0
  status:
    phase: Pending
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: log-agent
      state:
        waiting: {reason: ContainerCreating}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-ok
    namespace: kube-system
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: log-agent}
    ownerReferences:
    - {kind: DaemonSet, name: log-agent}
  spec:
    containers:
    - {name: log-agent}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: log-agent
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
