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
kind: List
