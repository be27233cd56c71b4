apiVersion: v1
kind: List
items:
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfigPool
  metadata: {name: master}
  spec:
    configuration: {name: rendered-master-old}
    nodeSelector:
      matchLabels: {node-role.kubernetes.io/master: ''}
  status:
    configuration: {name: rendered-master-old}
    machineCount: 3
    updatedMachineCount: 3
    degradedMachineCount: 0
    conditions:
    - {type: Updated, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Updating, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: NodeDegraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: RenderDegraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfigPool
  metadata: {name: worker}
  spec:
    configuration: {name: rendered-worker-old}
    nodeSelector:
      matchLabels: {node-role.kubernetes.io/worker: ''}
  status:
    configuration: {name: rendered-worker-old}
    machineCount: 1
    updatedMachineCount: 1
    degradedMachineCount: 0
    conditions:
    - {type: Updated, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Updating, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: NodeDegraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: RenderDegraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
