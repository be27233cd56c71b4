apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "machine-approver", "namespace": "openshift-cluster-machine-approver"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
kind: List
