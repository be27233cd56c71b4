apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '5'}
    name: etcd-m0
    namespace: openshift-etcd
  spec: {nodeName: m0}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '5'}
    name: etcd-m1
    namespace: openshift-etcd
  spec: {nodeName: m1}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T09:50:00Z'
    labels: {revision: '5'}
    name: etcd-m2
    namespace: openshift-etcd
  spec: {nodeName: m2}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:50:00Z', status: 'False', type: Ready}
    containerStatuses:
    - {name: etcd, ready: false, restartCount: 0}
    phase: Running
kind: List
