apiVersion: v1
items:
- {"apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfigPool", "metadata": {"name": "master"}, "spec": {"nodeSelector": {"matchLabels": {"node-role.kubernetes.io/master": ""}}, "configuration": {"name": "rendered-master-1"}}, "status": {"configuration": {"name": "rendered-master-1"}, "machineCount": 1, "updatedMachineCount": 1}}
- {"apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfigPool", "metadata": {"name": "worker"}, "spec": {"nodeSelector": {"matchLabels": {"node-role.kubernetes.io/worker": ""}}, "configuration": {"name": "rendered-worker-1"}}, "status": {"configuration": {"name": "rendered-worker-1"}, "machineCount": 1, "updatedMachineCount": 1}}
kind: List
