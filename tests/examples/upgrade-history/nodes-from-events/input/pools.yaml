apiVersion: v1
kind: List
items:
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfigPool
  metadata:
    name: master
  spec:
    nodeSelector:
      matchLabels:
        node-role.kubernetes.io/master: ''
    configuration:
      name: rendered-master-new
  status:
    configuration:
      name: rendered-master-new
    machineCount: 1
    updatedMachineCount: 1
    readyMachineCount: 1
    unavailableMachineCount: 0
    degradedMachineCount: 0
    conditions:
    - type: Updating
      status: 'False'
      lastTransitionTime: '2025-03-04T10:56:00Z'
    - type: Degraded
      status: 'False'
      lastTransitionTime: '2025-01-10T08:20:00Z'
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfigPool
  metadata:
    name: worker
  spec:
    nodeSelector:
      matchLabels:
        node-role.kubernetes.io/worker: ''
    configuration:
      name: rendered-worker-new
  status:
    configuration:
      name: rendered-worker-old
    machineCount: 4
    updatedMachineCount: 1
    readyMachineCount: 1
    unavailableMachineCount: 1
    degradedMachineCount: 1
    conditions:
    - type: Updating
      status: 'True'
      lastTransitionTime: '2025-03-04T10:40:00Z'
    - type: Degraded
      status: 'True'
      lastTransitionTime: '2025-03-04T12:05:00Z'
    - type: NodeDegraded
      status: 'True'
      lastTransitionTime: '2025-03-04T12:05:00Z'
      message: 'Node worker-1 is reporting: "failed to drain node: worker-1 after 1 hour. Please see machine-config-controller logs for more information"'
