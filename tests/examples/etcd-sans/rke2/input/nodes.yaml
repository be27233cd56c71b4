apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: m0
    annotations:
      etcd.rke2.cattle.io/node-name: server-0a1b2c3d
  status:
    addresses:
    - type: InternalIP
      address: 10.0.0.10
    conditions:
    - type: Ready
      status: 'True'
