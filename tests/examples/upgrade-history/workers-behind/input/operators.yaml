apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: authentication}
  status:
    versions:
    - {name: operator, version: 4.20.1}
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: etcd}
  status:
    versions:
    - {name: operator, version: 4.20.1}
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: machine-config}
  status:
    versions:
    - {name: operator, version: 4.20.1}
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
