apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: router-default-6c9f-a1b
    namespace: openshift-ingress
    creationTimestamp: '2026-03-10T11:45:00Z'
    labels: {app: router-default, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: router-default-6c9f}
  spec:
    containers:
    - {name: router}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-10T11:45:00Z', reason: Unschedulable, message: '0/1
        nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/master: }.'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: prometheus-operator-6c9f-a1b
    namespace: openshift-monitoring
    creationTimestamp: '2026-03-10T11:45:00Z'
    labels: {app: prometheus-operator, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: prometheus-operator-6c9f}
  spec:
    containers:
    - {name: prometheus-operator}
    nodeName: master-0
  status:
    phase: Pending
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:45:00Z'}
    containerStatuses:
    - name: prometheus-operator
      state:
        waiting: {reason: ContainerCreating}
