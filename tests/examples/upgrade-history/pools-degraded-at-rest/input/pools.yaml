apiVersion: v1
kind: List
items:
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfigPool
  metadata: {name: infra}
  spec:
    configuration: {name: rendered-infra-old}
    nodeSelector:
      matchLabels: {node-role.kubernetes.io/infra: ''}
  status:
    configuration: {name: rendered-infra-old}
    machineCount: 0
    updatedMachineCount: 0
    degradedMachineCount: 0
    conditions:
    - {type: Updated, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Updating, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: NodeDegraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: RenderDegraded, status: 'True', lastTransitionTime: '2025-11-04T12:00:00Z', message: 'Failed to render configuration for pool infra: parsing Ignition config failed'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T12:00:00Z'}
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
    updatedMachineCount: 0
    degradedMachineCount: 1
    conditions:
    - {type: Updated, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Updating, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: NodeDegraded, status: 'True', lastTransitionTime: '2025-11-04T12:30:00Z', reason: 1 nodes are reporting degraded status on sync, message: 'Node worker-0 is reporting: "unexpected on-disk state validating against rendered-worker-old:
        content mismatch for file \"/etc/chrony.conf\""'}
    - {type: RenderDegraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T12:30:00Z'}
