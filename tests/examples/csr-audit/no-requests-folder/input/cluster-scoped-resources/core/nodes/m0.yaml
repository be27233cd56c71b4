apiVersion: v1
kind: Node
metadata:
  creationTimestamp: '2026-01-01T00:00:00Z'
  name: m0
status:
  addresses:
  - address: m0
    type: Hostname
  - address: 10.0.0.10
    type: InternalIP
  conditions:
  - lastTransitionTime: '2026-02-26T06:00:00Z'
    status: 'True'
    type: Ready
