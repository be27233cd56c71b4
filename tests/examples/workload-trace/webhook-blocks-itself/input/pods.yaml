apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: coredns-6c9f-a1b
    namespace: kube-system
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: coredns, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: coredns-6c9f}
  spec:
    containers:
    - {name: coredns}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: coredns
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
