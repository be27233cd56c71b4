apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "kube-apiserver-operator", "namespace": "openshift-kube-apiserver-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
kind: List
