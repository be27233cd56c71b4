apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "kube-controller-manager-master-0", "uid": "uid-kube-controller-manager-master-0", "resourceVersion": "7", "labels": {"revision": "7"}, "creationTimestamp": "2025-05-12T12:00:00Z", "namespace": "openshift-kube-controller-manager"}, "spec": {"nodeName": "master-0", "containers": [{"name": "kube-controller-manager"}]}, "status": {"phase": "Running", "hostIP": "10.0.0.10", "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2025-05-12T12:00:00Z"}]}}
kind: List
