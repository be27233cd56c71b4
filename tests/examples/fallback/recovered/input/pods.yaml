apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-sno
    namespace: openshift-kube-apiserver
    labels: {revision: '14'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-apiserver, image: registry.example/kube-apiserver}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
