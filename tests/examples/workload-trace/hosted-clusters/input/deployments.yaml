apiVersion: v1
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: kube-apiserver
    namespace: clusters-shop
    ownerReferences: [{kind: HostedControlPlane, name: shop, controller: true}]
  spec:
    replicas: 1
    selector: {matchLabels: {app: kube-apiserver}}
  status: {replicas: 1, updatedReplicas: 1}
kind: List
metadata: {}
