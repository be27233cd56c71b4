apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '6'}
    name: openshift-kube-scheduler-m0
    namespace: openshift-kube-scheduler
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - lastState:
        terminated: {exitCode: 1, message: 'Error: x509: certificate has expired'}
      name: kube-scheduler
      ready: false
      restartCount: 9
      state:
        waiting: {reason: CrashLoopBackOff}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '6'}
    name: openshift-kube-scheduler-m1
    namespace: openshift-kube-scheduler
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - lastState:
        terminated: {exitCode: 1, message: 'Error: x509: certificate has expired'}
      name: kube-scheduler
      ready: false
      restartCount: 9
      state:
        waiting: {reason: CrashLoopBackOff}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '6'}
    name: openshift-kube-scheduler-m2
    namespace: openshift-kube-scheduler
  spec: {nodeName: m2}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - lastState:
        terminated: {exitCode: 1, message: 'Error: x509: certificate has expired'}
      name: kube-scheduler
      ready: false
      restartCount: 9
      state:
        waiting: {reason: CrashLoopBackOff}
    phase: Running
kind: List
