apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-m0
    namespace: openshift-kube-apiserver
    labels: {revision: '23'}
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
    name: kube-apiserver-m1
    namespace: openshift-kube-apiserver
    labels: {revision: '23'}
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
  metadata: {name: installer-24-m0, namespace: openshift-kube-apiserver, creationTimestamp: '2025-03-04T09:59:00Z'}
  status: {phase: Failed}
- apiVersion: v1
  kind: Pod
  metadata: {name: installer-24-retry-1-m0, namespace: openshift-kube-apiserver, creationTimestamp: '2025-03-04T10:01:00Z'}
  status: {phase: Succeeded}
