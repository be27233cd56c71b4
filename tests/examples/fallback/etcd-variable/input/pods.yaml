apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m0
    namespace: openshift-etcd
    labels: {revision: '9'}
    creationTimestamp: '2025-03-04T09:00:00Z'
  spec:
    containers:
    - {name: etcd, image: registry.example/etcd}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False'}
    containerStatuses:
    - name: etcd
      ready: false
      restartCount: 14
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, message: '{"level":"fatal","error":"unexpected TLS cipher suite TLS_MADE_UP"}'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m1
    namespace: openshift-etcd
    labels: {revision: '8'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: etcd, image: registry.example/etcd}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m2
    namespace: openshift-etcd
    labels: {revision: '8'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: etcd, image: registry.example/etcd}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
