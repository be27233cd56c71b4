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
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z', lastHeartbeatTime: '2025-11-04T13:14:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-0
    labels: {kubernetes.io/os: linux}
  status:
    conditions:
    - {type: Ready, status: Unknown, lastTransitionTime: '2025-11-04T12:40:00Z', lastHeartbeatTime: '2025-11-04T12:39:00Z', reason: NodeStatusUnknown}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-1
    labels: {kubernetes.io/os: linux}
  status:
    conditions:
    - {type: Ready, status: Unknown, lastTransitionTime: '2025-11-04T12:40:00Z', lastHeartbeatTime: '2025-11-04T12:39:00Z', reason: NodeStatusUnknown}
