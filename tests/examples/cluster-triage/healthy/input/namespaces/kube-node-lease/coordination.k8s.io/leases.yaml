apiVersion: v1
items:
- {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "master-0", "uid": "uid-master-0", "resourceVersion": "7", "namespace": "kube-node-lease"}, "spec": {"renewTime": "2025-06-01T12:00:00Z"}}
- {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "master-1", "uid": "uid-master-1", "resourceVersion": "7", "namespace": "kube-node-lease"}, "spec": {"renewTime": "2025-06-01T12:00:00Z"}}
- {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "master-2", "uid": "uid-master-2", "resourceVersion": "7", "namespace": "kube-node-lease"}, "spec": {"renewTime": "2025-06-01T12:00:00Z"}}
- {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "worker-0", "uid": "uid-worker-0", "resourceVersion": "7", "namespace": "kube-node-lease"}, "spec": {"renewTime": "2025-06-01T12:00:00Z"}}
- {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "worker-1", "uid": "uid-worker-1", "resourceVersion": "7", "namespace": "kube-node-lease"}, "spec": {"renewTime": "2025-06-01T12:00:00Z"}}
kind: List
