apiVersion: policy/v1
items: []
kind: PodDisruptionBudgetList
