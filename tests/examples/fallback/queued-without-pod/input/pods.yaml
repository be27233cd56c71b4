apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-controller-manager-m0
    namespace: openshift-kube-controller-manager
    labels: {revision: '5'}
    creationTimestamp: '2025-03-04T09:00:00Z'
  spec:
    containers:
    - {name: kube-controller-manager, image: registry.example/kube-controller-manager}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'False'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-controller-manager-m1
    namespace: openshift-kube-controller-manager
    labels: {revision: '4'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-controller-manager, image: registry.example/kube-controller-manager}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
