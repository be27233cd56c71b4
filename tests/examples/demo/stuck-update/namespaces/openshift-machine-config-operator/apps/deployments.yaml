apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "machine-config-controller", "namespace": "openshift-machine-config-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
kind: List
