apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: master-0
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/master: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-old, machineconfiguration.openshift.io/desiredConfig: rendered-master-old, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: master-1
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/master: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-old, machineconfiguration.openshift.io/desiredConfig: rendered-master-new, machineconfiguration.openshift.io/state: Working, machineconfiguration.openshift.io/desiredDrain: drain-rendered-master-new,
      machineconfiguration.openshift.io/lastAppliedDrain: drain-rendered-master-new}
  spec:
    unschedulable: true
    taints:
    - {key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: '2025-11-04T11:15:00Z'}
  status:
    conditions:
    - {type: Ready, status: Unknown, lastTransitionTime: '2025-11-04T11:20:00Z', reason: NodeStatusUnknown, message: Kubelet stopped posting node status.}
- apiVersion: v1
  kind: Node
  metadata:
    name: master-2
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/master: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-new, machineconfiguration.openshift.io/desiredConfig: rendered-master-new, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
