apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: openshift-kube-scheduler-m0
    namespace: openshift-kube-scheduler
    labels: {revision: '7'}
    creationTimestamp: '2025-03-04T09:00:00Z'
  spec:
    containers:
    - {name: kube-scheduler, image: registry.example/kube-scheduler}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False'}
    containerStatuses:
    - name: kube-scheduler
      ready: false
      restartCount: 14
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, message: "Usage:\n      --profiling   Enable profiling\nError: unknown flag: --burst\n"}
- apiVersion: v1
  kind: Pod
  metadata:
    name: openshift-kube-scheduler-m1
    namespace: openshift-kube-scheduler
    labels: {revision: '6'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-scheduler, image: registry.example/kube-scheduler}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: openshift-kube-scheduler-m2
    namespace: openshift-kube-scheduler
    labels: {revision: '6'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-scheduler, image: registry.example/kube-scheduler}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
