apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "namespace": "shop", "creationTimestamp": "2025-05-12T12:00:00Z"}, "spec": {"replicas": 2, "selector": {"matchLabels": {"app": "web"}}, "template": {"metadata": {"labels": {"app": "web"}}}}, "status": {"replicas": 2, "updatedReplicas": 2, "unavailableReplicas": 2, "conditions": [{"type": "Available", "status": "False", "lastTransitionTime": "2025-06-01T11:30:00Z", "reason": "MinimumReplicasUnavailable", "message": "Deployment does not have minimum availability."}]}}
kind: List
