apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "cluster-version-operator", "namespace": "openshift-cluster-version"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
kind: List
