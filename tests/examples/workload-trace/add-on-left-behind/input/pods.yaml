apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: dns-operator-6c9f-a1b
    namespace: openshift-dns-operator
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: dns-operator, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: dns-operator-6c9f}
  spec:
    containers:
    - {name: dns-operator}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: dns-operator
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
