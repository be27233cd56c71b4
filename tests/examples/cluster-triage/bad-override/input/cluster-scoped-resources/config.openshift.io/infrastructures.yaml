apiVersion: v1
items:
- {"apiVersion": "config.openshift.io/v1", "kind": "Infrastructure", "metadata": {"name": "cluster", "uid": "uid-cluster", "resourceVersion": "7"}, "status": {"apiServerURL": "https://api.prod.example.test:6443", "controlPlaneTopology": "SingleReplica"}}
kind: List
