apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-m0
    namespace: openshift-kube-apiserver
    labels: {revision: '21'}
    creationTimestamp: '2025-03-04T09:00:00Z'
  spec:
    containers:
    - {name: kube-apiserver, image: registry.example/kube-apiserver}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False'}
    containerStatuses:
    - name: kube-apiserver
      ready: false
      restartCount: 14
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, message: 'Error: unknown flag: --old-flag'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-m1
    namespace: openshift-kube-apiserver
    labels: {revision: '20'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-apiserver, image: registry.example/kube-apiserver}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-m2
    namespace: openshift-kube-apiserver
    labels: {revision: '20'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-apiserver, image: registry.example/kube-apiserver}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
