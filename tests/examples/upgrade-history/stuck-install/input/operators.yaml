apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: authentication}
  status:
    versions:
    - {name: operator, version: 4.19.9}
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2025-09-01T08:03:00Z', reason: APIServices_Error, message: the API is not ready}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: etcd}
  status:
    versions:
    - {name: operator, version: 4.19.9}
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: kube-scheduler}
  status:
    versions:
    - {name: operator, version: ''}
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2025-09-01T08:03:00Z', reason: StaticPods_ZeroNodesActive, message: 0 nodes are active}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-09-01T08:05:00Z', reason: RevisionController_ContentCreationError, message: the revision cannot be made}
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
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
