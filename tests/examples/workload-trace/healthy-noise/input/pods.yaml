apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: installer-7-worker-0
    namespace: openshift-etcd
    creationTimestamp: '2026-03-10T10:30:00Z'
    ownerReferences:
    - {kind: ConfigMap, name: revision-status-7}
  spec: {nodeName: worker-0, restartPolicy: Never}
  status:
    phase: Failed
    containerStatuses:
    - name: installer
      state:
        terminated: {exitCode: 1, finishedAt: '2026-03-10T10:31:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: installer-7-retry-1-worker-0
    namespace: openshift-etcd
    creationTimestamp: '2026-03-10T10:35:00Z'
    ownerReferences:
    - {kind: ConfigMap, name: revision-status-7}
  spec: {nodeName: worker-0, restartPolicy: Never}
  status:
    phase: Succeeded
    containerStatuses:
    - name: installer
      state:
        terminated: {exitCode: 0, finishedAt: '2026-03-10T10:36:00Z'}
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
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: router
      ready: true
      restartCount: 7
      state:
        running: {startedAt: '2026-03-01T12:00:00Z'}
      lastState:
        terminated: {exitCode: 1, startedAt: '2026-03-01T11:57:00Z', finishedAt: '2026-03-01T11:58:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: console-6c9f-old
    namespace: openshift-console
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: console, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: console-6c9f}
  spec:
    containers:
    - {name: console}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: console
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: console-6c9f-new
    namespace: openshift-console
    creationTimestamp: '2026-03-10T11:59:00Z'
    labels: {app: console, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: console-6c9f}
  spec:
    containers:
    - {name: console}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:59:00Z'}
    containerStatuses:
    - name: console
      ready: false
      state:
        running: {startedAt: '2026-03-10T11:59:00Z'}
