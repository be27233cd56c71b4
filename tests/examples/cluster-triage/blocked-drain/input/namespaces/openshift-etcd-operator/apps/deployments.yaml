apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "etcd-operator", "uid": "uid-etcd-operator", "resourceVersion": "7", "namespace": "openshift-etcd-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
kind: List
