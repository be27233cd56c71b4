apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "master-0", "labels": {"node-role.kubernetes.io/master": ""}, "annotations": {"machineconfiguration.openshift.io/currentConfig": "rendered-master-1", "machineconfiguration.openshift.io/desiredConfig": "rendered-master-1"}}, "status": {"conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2025-01-10T08:20:00Z"}]}}
- {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "worker-0", "labels": {"node-role.kubernetes.io/worker": ""}, "annotations": {"machineconfiguration.openshift.io/currentConfig": "rendered-worker-1", "machineconfiguration.openshift.io/desiredConfig": "rendered-worker-1"}}, "status": {"conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2025-01-10T08:20:00Z"}]}}
kind: List
