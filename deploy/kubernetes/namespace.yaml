apiVersion: v1
kind: Namespace
metadata:
  name: cluster-triage
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: cluster-triage
  namespace: cluster-triage
