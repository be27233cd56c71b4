apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-m0
    namespace: openshift-kube-apiserver
    labels: {revision: '3'}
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
    labels: {revision: '3'}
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
    name: kube-apiserver-m2
    namespace: openshift-kube-apiserver
    labels: {revision: '3'}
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
    name: etcd-m0
    namespace: openshift-etcd
    labels: {revision: '3'}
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
    labels: {revision: '3'}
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
    labels: {revision: '3'}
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
    name: kube-controller-manager-m0
    namespace: openshift-kube-controller-manager
    labels: {revision: '5'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-controller-manager, image: registry.example/kube-controller-manager}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-controller-manager-m1
    namespace: openshift-kube-controller-manager
    labels: {revision: '5'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-controller-manager, image: registry.example/kube-controller-manager}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-controller-manager-m2
    namespace: openshift-kube-controller-manager
    labels: {revision: '5'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-controller-manager, image: registry.example/kube-controller-manager}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: openshift-kube-scheduler-m0
    namespace: openshift-kube-scheduler
    labels: {revision: '5'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-scheduler, image: registry.example/kube-scheduler}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: openshift-kube-scheduler-m1
    namespace: openshift-kube-scheduler
    labels: {revision: '5'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-scheduler, image: registry.example/kube-scheduler}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: openshift-kube-scheduler-m2
    namespace: openshift-kube-scheduler
    labels: {revision: '5'}
    creationTimestamp: '2025-03-04T08:00:00Z'
  spec:
    containers:
    - {name: kube-scheduler, image: registry.example/kube-scheduler}
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True'}
