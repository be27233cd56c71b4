apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: w0
    labels:
      eks.amazonaws.com/nodegroup: a
  status:
    addresses:
    - type: InternalIP
      address: 10.0.0.20
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2025-05-01T00:00:00Z'
