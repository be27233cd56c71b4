apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '9'}
    name: kube-apiserver-m0
    namespace: openshift-kube-apiserver
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: kube-apiserver-guard-m0, namespace: openshift-kube-apiserver}
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '9'}
    name: kube-apiserver-m1
    namespace: openshift-kube-apiserver
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: kube-apiserver-guard-m1, namespace: openshift-kube-apiserver}
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '9'}
    name: kube-apiserver-m2
    namespace: openshift-kube-apiserver
  spec: {nodeName: m2}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: kube-apiserver-guard-m2, namespace: openshift-kube-apiserver}
  spec: {nodeName: m2}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '4'}
    name: etcd-m0
    namespace: openshift-etcd
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: etcd-guard-m0, namespace: openshift-etcd}
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '4'}
    name: etcd-m1
    namespace: openshift-etcd
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: etcd-guard-m1, namespace: openshift-etcd}
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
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
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: etcd-guard-m2, namespace: openshift-etcd}
  spec: {nodeName: m2}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T10:03:00Z', name: installer-10-m0, namespace: openshift-kube-apiserver}
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T10:03:00Z', status: 'False', type: Ready}
    phase: Succeeded
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: installer-4-m1, namespace: openshift-etcd}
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
  metadata: {creationTimestamp: '2025-03-04T08:00:00Z', name: installer-4-retry-1-m1, namespace: openshift-etcd}
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: Ready}
    phase: Succeeded
kind: List
