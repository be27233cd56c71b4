apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: master-0
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/master: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-old, machineconfiguration.openshift.io/desiredConfig: rendered-master-old,
      machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z', lastHeartbeatTime: '2025-11-04T13:12:00Z'}
    - {type: MemoryPressure, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: DiskPressure, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: PIDPressure, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: NetworkUnavailable, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-0
    creationTimestamp: '2025-09-01T08:00:00Z'
    labels: {node-role.kubernetes.io/worker: ''}
    annotations: {machineconfiguration.openshift.io/currentConfig: rendered-worker-old, machineconfiguration.openshift.io/desiredConfig: rendered-worker-old,
      machineconfiguration.openshift.io/state: Done}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z', lastHeartbeatTime: '2025-11-04T09:00:00Z'}
    - {type: MemoryPressure, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: DiskPressure, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: PIDPressure, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: NetworkUnavailable, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
