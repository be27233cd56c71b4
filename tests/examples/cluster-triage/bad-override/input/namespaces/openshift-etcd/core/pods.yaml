apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "etcd-master-0", "uid": "uid-etcd-master-0", "resourceVersion": "7", "labels": {"revision": "7"}, "creationTimestamp": "2025-05-12T12:00:00Z", "namespace": "openshift-etcd"}, "spec": {"nodeName": "master-0", "containers": [{"name": "etcd"}]}, "status": {"phase": "Running", "hostIP": "10.0.0.10", "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2025-05-12T12:00:00Z"}]}}
kind: List
