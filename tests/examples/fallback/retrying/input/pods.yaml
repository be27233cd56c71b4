apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-sno
    namespace: openshift-kube-apiserver
    labels: {revision: '13'}
    creationTimestamp: '2025-03-04T10:22:00Z'
  spec:
    containers:
    - {name: kube-apiserver, image: registry.example/kube-apiserver}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False'}
