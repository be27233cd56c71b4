apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "kube-controller-manager-operator", "namespace": "openshift-kube-controller-manager-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
kind: List
