apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "openshift-kube-scheduler-operator", "namespace": "openshift-kube-scheduler-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
kind: List
