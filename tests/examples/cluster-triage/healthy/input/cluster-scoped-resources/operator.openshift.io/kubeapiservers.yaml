apiVersion: v1
items:
- {"apiVersion": "operator.openshift.io/v1", "kind": "KubeAPIServer", "metadata": {"name": "cluster", "uid": "uid-cluster", "resourceVersion": "7"}, "spec": {"managementState": "Managed"}, "status": {"latestAvailableRevision": 7, "nodeStatuses": [{"nodeName": "master-0", "currentRevision": 7}, {"nodeName": "master-1", "currentRevision": 7}, {"nodeName": "master-2", "currentRevision": 7}], "conditions": [{"type": "NodeControllerDegraded", "status": "False", "lastTransitionTime": "2025-05-12T12:00:00Z"}, {"type": "StaticPodsAvailable", "status": "True", "lastTransitionTime": "2025-05-12T12:00:00Z"}]}}
kind: List
