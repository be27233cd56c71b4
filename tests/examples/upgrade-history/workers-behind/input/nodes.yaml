apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: master-0
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/master: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-new, machineconfiguration.openshift.io/desiredConfig: rendered-master-new, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: master-1
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/master: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-new, machineconfiguration.openshift.io/desiredConfig: rendered-master-new, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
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
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-0
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/worker: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-new, machineconfiguration.openshift.io/desiredConfig: rendered-worker-new, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-1
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/worker: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-old, machineconfiguration.openshift.io/desiredConfig: rendered-worker-new, machineconfiguration.openshift.io/state: Degraded, machineconfiguration.openshift.io/desiredDrain: drain-rendered-worker-new,
      machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-worker-old, machineconfiguration.openshift.io/reason: 'failed to drain node: worker-1 after 1 hour. Please see machine-config-controller logs for more information'}
  spec:
    unschedulable: true
    taints:
    - {key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: '2025-11-04T11:12:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-2
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/worker: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-old, machineconfiguration.openshift.io/desiredConfig: rendered-worker-new, machineconfiguration.openshift.io/state: Degraded, machineconfiguration.openshift.io/desiredDrain: drain-rendered-worker-new,
      machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-worker-old, machineconfiguration.openshift.io/reason: 'failed to drain node: worker-2 after 1 hour. Please see machine-config-controller logs for more information'}
  spec:
    unschedulable: true
    taints:
    - {key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: '2025-11-04T11:12:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-3
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/worker: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-old, machineconfiguration.openshift.io/desiredConfig: rendered-worker-new, machineconfiguration.openshift.io/state: Degraded, machineconfiguration.openshift.io/desiredDrain: drain-rendered-worker-new,
      machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-worker-old, machineconfiguration.openshift.io/reason: 'failed to drain node: worker-3 after 1 hour. Please see machine-config-controller logs for more information'}
  spec:
    unschedulable: true
    taints:
    - {key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: '2025-11-04T11:12:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-4
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/worker: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-old, machineconfiguration.openshift.io/desiredConfig: rendered-worker-new, machineconfiguration.openshift.io/state: Degraded, machineconfiguration.openshift.io/desiredDrain: drain-rendered-worker-new,
      machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-worker-old, machineconfiguration.openshift.io/reason: 'failed to drain node: worker-4 after 1 hour. Please see machine-config-controller logs for more information'}
  spec:
    unschedulable: true
    taints:
    - {key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: '2025-11-04T11:12:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-5
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/worker: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-old, machineconfiguration.openshift.io/desiredConfig: rendered-worker-new, machineconfiguration.openshift.io/state: Degraded, machineconfiguration.openshift.io/desiredDrain: drain-rendered-worker-new,
      machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-worker-old, machineconfiguration.openshift.io/reason: 'failed to drain node: worker-5 after 1 hour. Please see machine-config-controller logs for more information'}
  spec:
    unschedulable: true
    taints:
    - {key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: '2025-11-04T11:12:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
