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
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T11:22:00Z', reason: NodeController_MasterNodesReady, message: 'NodeControllerDegraded: The master nodes not ready: node "master-1" not ready since 2025-11-04 11:20:00 +0000
        UTC because NodeStatusUnknown'}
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
