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
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T11:40:00Z', reason: APIServerDeployment_UnavailablePod, message: 'APIServerDeploymentDegraded: 1 of 3 requested instances are unavailable'}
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
    - {name: operator, version: 4.19.9}
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Progressing, status: 'True', lastTransitionTime: '2025-11-04T11:00:00Z', message: Working towards 4.20.1}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: storage}
  status:
    versions:
    - {name: operator, version: 4.20.1}
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T12:00:00Z', reason: SyncError, message: the credentials are not valid}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
