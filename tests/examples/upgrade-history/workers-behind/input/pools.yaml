apiVersion: v1
kind: List
items:
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfigPool
  metadata: {name: master}
  spec:
    configuration: {name: rendered-master-new}
    nodeSelector:
      matchLabels: {node-role.kubernetes.io/master: ''}
  status:
    configuration: {name: rendered-master-new}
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
    configuration: {name: rendered-worker-new}
    nodeSelector:
      matchLabels: {node-role.kubernetes.io/worker: ''}
    maxUnavailable: 5
  status:
    configuration: {name: rendered-worker-old}
    machineCount: 6
    updatedMachineCount: 1
    degradedMachineCount: 5
    conditions:
    - {type: Updated, status: 'False', lastTransitionTime: '2025-11-04T11:02:00Z'}
    - {type: Updating, status: 'True', lastTransitionTime: '2025-11-04T11:02:00Z'}
    - {type: NodeDegraded, status: 'True', lastTransitionTime: '2025-11-04T12:12:00Z', reason: 5 nodes are reporting degraded status on sync, message: 'Node worker-1 is reporting: "failed to drain node: worker-1 after 1 hour. Please see machine-config-controller
        logs for more information", Node worker-2 is reporting: "failed to drain node: worker-2 after 1 hour. Please see machine-config-controller logs for more information", Node worker-3 is reporting: "failed to drain node: worker-3 after 1
        hour. Please see machine-config-controller logs for more information", Node worker-4 is reporting: "failed to drain node: worker-4 after 1 hour. Please see machine-config-controller logs for more information", Node worker-5 is reporting:
        "failed to drain node: worker-5 after 1 hour. Please see machine-config-controller logs for more information"'}
    - {type: RenderDegraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T12:12:00Z'}
