apiVersion: v1
kind: List
items:
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: cache, namespace: shop, generation: 1}
  spec:
    minAvailable: 2
    selector:
      matchLabels: {app: cache}
  status: {observedGeneration: 1, expectedPods: 3, desiredHealthy: 2, currentHealthy: 2, disruptionsAllowed: 0}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: queue, namespace: shop, generation: 1}
  spec:
    minAvailable: 2
    selector:
      matchLabels: {app: queue}
  status: {observedGeneration: 1, expectedPods: 3, desiredHealthy: 2, currentHealthy: 2, disruptionsAllowed: 0}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web, namespace: shop, generation: 1}
  spec:
    minAvailable: 2
    selector:
      matchLabels: {app: web}
  status: {observedGeneration: 1, expectedPods: 3, desiredHealthy: 2, currentHealthy: 3, disruptionsAllowed: 1}
