apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m0
    namespace: kube-system
    labels:
      component: etcd
  spec:
    nodeName: m0
    containers:
    - name: etcd
      command:
      - etcd
      - --name=m0
      - --initial-advertise-peer-urls=https://m0.example.test:2380
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m1
    namespace: kube-system
    labels:
      component: etcd
  spec:
    nodeName: m1
    containers:
    - name: etcd
      command:
      - etcd
      - --name=m1
      - --initial-advertise-peer-urls=https://m1.example.test:2380
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m2
    namespace: kube-system
    labels:
      component: etcd
  spec:
    nodeName: m2
    containers:
    - name: etcd
      command:
      - etcd
      - --name=m2
      - --initial-advertise-peer-urls=https://m2.example.test:2380
