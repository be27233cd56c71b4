apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m0
    namespace: openshift-etcd
    labels: {revision: '13'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: etcd, image: registry.example/etcd}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m1
    namespace: openshift-etcd
    labels: {revision: '13'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: etcd, image: registry.example/etcd}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m2
    namespace: openshift-etcd
    labels: {revision: '13'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: etcd, image: registry.example/etcd}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
