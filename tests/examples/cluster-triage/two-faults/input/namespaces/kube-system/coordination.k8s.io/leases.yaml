apiVersion: v1
items:
- {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "kube-controller-manager", "uid": "uid-kube-controller-manager", "resourceVersion": "7", "namespace": "kube-system"}, "spec": {"holderIdentity": "master-0", "leaseDurationSeconds": 137, "renewTime": "2025-06-01T12:00:00Z"}}
kind: List
