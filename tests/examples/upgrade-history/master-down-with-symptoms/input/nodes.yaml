apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: master-0
    labels: {node-role.kubernetes.io/master: '', node.openshift.io/os_id: rhcos}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-old, machineconfiguration.openshift.io/desiredConfig: rendered-master-old, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: master-1
    labels: {node-role.kubernetes.io/master: '', node.openshift.io/os_id: rhcos}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-old, machineconfiguration.openshift.io/desiredConfig: rendered-master-old, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: Unknown, lastTransitionTime: '2025-11-04T11:20:00Z', reason: NodeStatusUnknown}
- apiVersion: v1
  kind: Node
  metadata:
    name: master-2
    labels: {node-role.kubernetes.io/master: '', node.openshift.io/os_id: rhcos}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-old, machineconfiguration.openshift.io/desiredConfig: rendered-master-old, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-0
    labels: {node-role.kubernetes.io/worker: '', node.openshift.io/os_id: rhcos}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-old, machineconfiguration.openshift.io/desiredConfig: rendered-worker-old, machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
