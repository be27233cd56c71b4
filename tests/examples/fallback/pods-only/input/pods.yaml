apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '5'}
    name: kube-apiserver-m0
    namespace: openshift-kube-apiserver
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '5'}
    name: kube-apiserver-m1
    namespace: openshift-kube-apiserver
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '5'}
    name: kube-apiserver-m2
    namespace: openshift-kube-apiserver
  spec: {nodeName: m2}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: installer-4-m1, namespace: openshift-kube-apiserver}
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - name: installer
      ready: false
      restartCount: 0
      state:
        terminated: {exitCode: 1, finishedAt: '2025-03-04T08:00:00Z', message: timed out}
    phase: Failed
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T09:00:00Z', name: installer-6-m0, namespace: openshift-kube-apiserver}
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - name: installer
      ready: false
      restartCount: 0
      state:
        terminated: {exitCode: 1, finishedAt: '2025-03-04T09:00:00Z', message: 'F0304 09:00:00.100000 1 cmd.go:105] failed to copy: no space left on device'}
    phase: Failed
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T09:00:00Z', name: installer-6-retry-1-m0, namespace: openshift-kube-apiserver}
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '4'}
    name: etcd-m2
    namespace: openshift-etcd
  spec: {nodeName: m2}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - lastState:
        terminated: {exitCode: 1, message: 'panic: freepages: failed to get all reachable pages'}
      name: etcd
      ready: false
      restartCount: 9
      state:
        waiting: {reason: CrashLoopBackOff}
    phase: Running
kind: List
