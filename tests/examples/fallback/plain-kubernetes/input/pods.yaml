apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: kube-apiserver-cp0, namespace: kube-system}
kind: List
