apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-6c9f7d5b8-x2k4p
    namespace: clusters-shop
    creationTimestamp: "2026-03-10T11:20:00Z"
    labels: {app: kube-apiserver, pod-template-hash: 6c9f7d5b8}
    ownerReferences: [{kind: ReplicaSet, name: kube-apiserver-6c9f7d5b8, controller: true}]
  spec:
    containers: [{name: kube-apiserver}]
  status:
    phase: Pending
    conditions:
    - type: PodScheduled
      status: "False"
      reason: Unschedulable
      message: "0/3 nodes are available: 3 Insufficient memory."
      lastTransitionTime: "2026-03-10T11:20:00Z"
kind: List
metadata: {}
