apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-0
    creationTimestamp: '2026-02-08T12:00:00Z'
    annotations: {machineconfiguration.openshift.io/state: Working}
  spec:
    taints:
    - {key: node.kubernetes.io/unreachable, effect: NoSchedule}
  status:
    conditions:
    - {type: Ready, status: Unknown, lastTransitionTime: '2026-03-10T11:52:00Z', reason: NodeStatusUnknown, message: Kubelet
        stopped posting node status.}
- apiVersion: v1
  kind: Node
  metadata: {name: worker-1, creationTimestamp: '2026-02-08T12:00:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
