apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-m0
    namespace: openshift-kube-apiserver
    labels: {revision: '159'}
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
        terminated: {exitCode: 1, message: 'I0304 09:58:00.1 1 main.go:9] starting

            F0304 09:58:00.2 1 cmd.go:42] open /etc/kubernetes/static-pod-resources/configmaps/config/config.yaml: no such file or directory

            '}
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-m1
    namespace: openshift-kube-apiserver
    labels: {revision: '158'}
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
    labels: {revision: '158'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-apiserver, image: registry.example/kube-apiserver}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
