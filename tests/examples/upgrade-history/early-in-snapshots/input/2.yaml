apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata:
    name: network
    resourceVersion: '3'
    managedFields:
    - manager: operator
      subresource: status
      time: '2025-03-04T10:00:01Z'
      fieldsV1:
        f:status: {}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'True', lastTransitionTime: '2025-03-04T10:00:00Z', message: The DaemonSet is rolling out}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    versions:
    - {name: operator, version: 4.17.3}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: dns, resourceVersion: '4'}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'True', lastTransitionTime: '2025-03-04T10:00:00Z', message: The DaemonSet is rolling out}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    versions:
    - {name: operator, version: 4.17.3}
