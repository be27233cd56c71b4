apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m0
    namespace: kube-system
    annotations:
      etcd.k3s.io/initial: '{"initial-cluster": "m0-1a2b3c4d=https://10.0.0.10:2380", "initial-cluster-state": "existing", "initial-advertise-peer-urls": "https://10.0.0.10:2380"}'
  spec:
    nodeName: m0
    containers:
    - name: etcd
      command:
      - etcd
      - --config-file=/var/lib/rancher/rke2/server/db/etcd/config
  status:
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2025-05-01T00:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m1
    namespace: kube-system
    annotations:
      etcd.k3s.io/initial: '{"initial-cluster": "m0-1a2b3c4d=https://10.0.0.10:2380,m1-1a2b3c4d=https://10.0.0.11:2380", "initial-cluster-state": "existing"}'
  spec:
    nodeName: m1
    containers:
    - name: etcd
      command:
      - etcd
      - --config-file=/var/lib/rancher/rke2/server/db/etcd/config
  status:
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2025-05-01T00:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m2
    namespace: kube-system
    annotations:
      etcd.k3s.io/initial: '{"initial-cluster": "m0-1a2b3c4d=https://10.0.0.10:2380,m1-1a2b3c4d=https://10.0.0.11:2380,m2-1a2b3c4d=https://10.0.0.12:2380", "initial-cluster-state": "existing"}'
  spec:
    nodeName: m2
    containers:
    - name: etcd
      command:
      - etcd
      - --config-file=/var/lib/rancher/rke2/server/db/etcd/config
  status:
    conditions:
    - type: Ready
      status: 'False'
      lastTransitionTime: '2025-05-01T00:00:00Z'
