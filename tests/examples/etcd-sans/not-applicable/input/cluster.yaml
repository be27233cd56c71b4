apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: w0
    labels: {}
  status:
    addresses:
    - type: InternalIP
      address: 10.0.0.20
    conditions:
    - type: Ready
      status: 'True'
      lastTransitionTime: '2025-05-01T00:00:00Z'
- apiVersion: config.openshift.io/v1
  kind: Infrastructure
  metadata:
    name: cluster
  status:
    controlPlaneTopology: External
