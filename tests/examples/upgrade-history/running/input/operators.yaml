apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: dns}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'True', lastTransitionTime: '2025-03-04T10:31:00Z', message: 5 of 6 pods are up to date}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    versions:
    - {name: operator, version: 4.17.3}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: etcd}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    versions:
    - {name: operator, version: 4.17.5}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: machine-config}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    versions:
    - {name: operator, version: 4.17.3}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: network}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-03-04T10:45:00Z', message: A rollout is not making progress}
    versions:
    - {name: operator, version: 4.17.3}
