apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m0
    namespace: kube-system
  spec:
    nodeName: m0
    containers:
    - name: etcd
      command:
      - etcd
      - --name=m0
      - --experimental-peer-skip-client-san-verification
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m1
    namespace: kube-system
  spec:
    nodeName: m1
    containers:
    - name: etcd
      command:
      - etcd
      - --name=m1
      - --experimental-peer-skip-client-san-verification
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m2
    namespace: kube-system
  spec:
    nodeName: m2
    containers:
    - name: etcd
      command:
      - etcd
      - --name=m2
      - --experimental-peer-skip-client-san-verification
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m3
    namespace: kube-system
  spec:
    nodeName: m3
    containers:
    - name: etcd
      command:
      - etcd
      - --name=m3
      - --experimental-peer-skip-client-san-verification
