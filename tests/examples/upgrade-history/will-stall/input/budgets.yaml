apiVersion: v1
kind: List
items:
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: db, namespace: shop, generation: 1}
  spec:
    minAvailable: 1
    selector:
      matchLabels: {app: db}
  status: {observedGeneration: 1, expectedPods: 1, desiredHealthy: 1, currentHealthy: 1, disruptionsAllowed: 0}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: all, namespace: shop, generation: 1}
  spec:
    minAvailable: 2
    selector:
      matchLabels: {app: all}
  status: {observedGeneration: 1, expectedPods: 2, desiredHealthy: 2, currentHealthy: 2, disruptionsAllowed: 0}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: crashing, namespace: shop, generation: 1}
  spec:
    minAvailable: 2
    selector:
      matchLabels: {app: crashing}
  status:
    observedGeneration: 1
    expectedPods: 3
    desiredHealthy: 2
    currentHealthy: 1
    disruptionsAllowed: 0
    conditions:
    - {type: DisruptionAllowed, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z', reason: InsufficientPods}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: empty, namespace: shop, generation: 1}
  spec:
    minAvailable: 1
    selector:
      matchLabels: {app: empty}
  status: {observedGeneration: 1, expectedPods: 0, desiredHealthy: 1, currentHealthy: 0, disruptionsAllowed: 0}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: etcd-guard-pdb, namespace: openshift-etcd, generation: 1}
  spec:
    minAvailable: 2
    selector:
      matchLabels: {app: etcd-guard-pdb}
  status: {observedGeneration: 1, expectedPods: 2, desiredHealthy: 2, currentHealthy: 2, disruptionsAllowed: 0}
