apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: cp-0
    labels: {kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: ''}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: cp-1
    labels: {kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: ''}
  status:
    conditions:
    - {type: Ready, status: Unknown, lastTransitionTime: '2025-11-04T12:40:00Z', reason: NodeStatusUnknown, message: Kubelet stopped posting node status.}
