apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: router-default-6c9f-a1b
    namespace: openshift-ingress
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: router-default, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: router-default-6c9f}
  spec:
    containers:
    - {name: router}
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: router
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
