apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '7'}
    name: kube-controller-manager-m0
    namespace: openshift-kube-controller-manager
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - {name: kube-controller-manager, ready: true, restartCount: 0}
    - lastState:
        terminated: {exitCode: 1, message: 'Error: leases are forbidden'}
      name: cluster-policy-controller
      ready: false
      restartCount: 9
      state:
        waiting: {reason: CrashLoopBackOff}
    - lastState:
        terminated: {exitCode: 1, message: 'Error: no space left on device'}
      name: kube-controller-manager-cert-syncer
      ready: false
      restartCount: 9
      state:
        waiting: {reason: CrashLoopBackOff}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '7'}
    name: kube-controller-manager-m1
    namespace: openshift-kube-controller-manager
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - {name: kube-controller-manager, ready: true, restartCount: 0}
    - {name: cluster-policy-controller, ready: false, restartCount: 0}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '7'}
    name: kube-controller-manager-m2
    namespace: openshift-kube-controller-manager
  spec: {nodeName: m2}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    containerStatuses:
    - lastState:
        terminated: {exitCode: 137, finishedAt: '2025-03-04T10:01:00Z', reason: OOMKilled}
      name: kube-controller-manager
      ready: true
      restartCount: 31
    phase: Running
kind: List
