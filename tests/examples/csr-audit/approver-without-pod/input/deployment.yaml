apiVersion: apps/v1
kind: Deployment
metadata: {name: machine-approver, namespace: openshift-cluster-machine-approver}
spec: {replicas: 1}
status:
  unavailableReplicas: 1
  conditions:
  - {type: Available, status: 'False', reason: MinimumReplicasUnavailable, lastTransitionTime: '2026-03-04T11:00:00Z'}
