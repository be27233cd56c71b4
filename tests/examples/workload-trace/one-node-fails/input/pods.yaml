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
    name: csi-node-bad
    namespace: kube-system
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: csi-node}
    ownerReferences:
    - {kind: DaemonSet, name: csi-node}
  spec:
    containers:
    - {name: csi-node}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: csi-node
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z',
          message: 'Error: Get "https://10.96.0.1:443/version": dial tcp 10.96.0.1:443: connect: no route to host'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: csi-node-ok
    namespace: kube-system
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: csi-node}
    ownerReferences:
    - {kind: DaemonSet, name: csi-node}
  spec:
    containers:
    - {name: csi-node}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: csi-node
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
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: log-agent
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z',
          message: 'Error: Get "https://10.96.0.1:443/version": dial tcp 10.96.0.1:443: connect: no route to host'}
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
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-bad
    namespace: kube-system
    creationTimestamp: '2026-03-10T11:18:00Z'
    labels: {app: node-exporter}
    ownerReferences:
    - {kind: DaemonSet, name: node-exporter}
  spec:
    containers:
    - {name: node-exporter}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z'}
    containerStatuses:
    - name: node-exporter
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-10T11:57:00Z', finishedAt: '2026-03-10T11:58:00Z',
          message: 'Error: Get "https://10.96.0.1:443/version": dial tcp 10.96.0.1:443: connect: no route to host'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-ok
    namespace: kube-system
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: node-exporter}
    ownerReferences:
    - {kind: DaemonSet, name: node-exporter}
  spec:
    containers:
    - {name: node-exporter}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: node-exporter
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
