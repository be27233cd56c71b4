apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m0
    namespace: openshift-etcd
  spec:
    nodeName: m0
    containers:
    - name: etcdctl
    - name: etcd
  status:
    hostIP: 10.0.0.10
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m1
    namespace: openshift-etcd
  spec:
    nodeName: m1
    containers:
    - name: etcdctl
    - name: etcd
  status:
    hostIP: 10.0.0.11
    conditions:
    - type: Ready
      status: 'False'
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m2
    namespace: openshift-etcd
  spec:
    nodeName: m2
    containers:
    - name: etcdctl
    - name: etcd
  status:
    hostIP: 10.0.0.12
    conditions:
    - type: Ready
      status: 'True'
