apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: network, resourceVersion: '5'}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-03-04T10:08:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    versions:
    - {name: operator, version: 4.17.3}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: dns, resourceVersion: '6'}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-03-04T10:03:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    versions:
    - {name: operator, version: 4.17.3}
