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
    configuration: {name: rendered-master-old}
    machineCount: 3
    updatedMachineCount: 1
    degradedMachineCount: 1
    conditions:
    - {type: Updated, status: 'False', lastTransitionTime: '2025-11-04T11:02:00Z'}
    - {type: Updating, status: 'True', lastTransitionTime: '2025-11-04T11:02:00Z'}
    - {type: NodeDegraded, status: 'True', lastTransitionTime: '2025-11-04T11:25:00Z', reason: 1 nodes are reporting degraded status on sync, message: 'Node master-1 is reporting: "failed to run command nice (6 tries): running podman pull -q
        registry.example.test/os@sha256:1 failed:\nError: pinging container registry registry.example.test: lookup registry.example.test: i/o timeout"'}
    - {type: RenderDegraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T11:25:00Z'}
