apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-0
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/worker: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-old, machineconfiguration.openshift.io/desiredConfig: rendered-worker-old, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: Unknown, lastTransitionTime: '2025-11-04T12:40:00Z', reason: NodeStatusUnknown, message: Kubelet stopped posting node status.}
