apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: master-0.example.test
    creationTimestamp: "2026-01-01T00:00:00Z"
    labels: {node-role.kubernetes.io/master: ""}
  status:
    conditions:
    - {type: Ready, status: "Unknown", reason: NodeStatusUnknown, message: "Kubelet stopped posting node status.", lastTransitionTime: "2026-03-10T11:30:00Z", lastHeartbeatTime: "2026-03-10T11:29:20Z"}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-1
    creationTimestamp: "2026-01-01T00:00:00Z"
    labels: {node-role.kubernetes.io/worker: ""}
  status:
    conditions:
    - {type: Ready, status: "False", reason: KubeletNotReady, message: "container runtime is down", lastTransitionTime: "2026-03-10T11:30:00Z", lastHeartbeatTime: "2026-03-10T11:59:00Z"}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-2
    creationTimestamp: "2026-01-01T00:00:00Z"
    labels: {node-role.kubernetes.io/worker: ""}
  status:
    conditions:
    - {type: Ready, status: "Unknown", reason: NodeStatusUnknown, message: "Kubelet stopped posting node status.", lastTransitionTime: "2026-03-10T11:30:00Z", lastHeartbeatTime: "2026-03-10T11:29:20Z"}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-3
    creationTimestamp: "2026-01-01T00:00:00Z"
    labels: {node-role.kubernetes.io/worker: ""}
  status:
    conditions:
    - {type: Ready, status: "False", reason: KubeletNotReady, message: "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady", lastTransitionTime: "2026-03-10T11:30:00Z", lastHeartbeatTime: "2026-03-10T11:59:00Z"}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-4
    creationTimestamp: "2026-01-01T00:00:00Z"
    labels: {node-role.kubernetes.io/worker: ""}
  status:
    conditions:
    - {type: Ready, status: "Unknown", reason: NodeStatusUnknown, message: "Kubelet stopped posting node status.", lastTransitionTime: "2026-03-10T11:30:00Z", lastHeartbeatTime: "2026-03-10T11:29:20Z"}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-5
    creationTimestamp: "2026-01-01T00:00:00Z"
    labels: {node-role.kubernetes.io/worker: ""}
  status:
    conditions:
    - {type: Ready, status: "True", reason: KubeletReady, message: "kubelet is posting ready status", lastTransitionTime: "2026-03-10T11:30:00Z", lastHeartbeatTime: "2026-03-10T11:59:00Z"}
