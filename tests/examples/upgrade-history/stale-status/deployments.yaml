apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cluster-version-operator, namespace: openshift-cluster-version}
  spec: {replicas: 0}
  status: {observedGeneration: 2}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: machine-config-controller, namespace: openshift-machine-config-operator}
  spec: {replicas: 1}
  status:
    unavailableReplicas: 1
    conditions:
    - {type: Available, status: 'False', reason: MinimumReplicasUnavailable, lastTransitionTime: '2025-11-04T11:00:00Z'}
