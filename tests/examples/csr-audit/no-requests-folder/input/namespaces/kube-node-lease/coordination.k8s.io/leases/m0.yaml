apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: m0
  namespace: kube-node-lease
spec:
  renewTime: '2026-03-04T11:41:00Z'
