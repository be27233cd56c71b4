apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata:
    name: etcd
  status:
    conditions:
    - type: Available
      status: 'True'
      lastTransitionTime: '2025-01-10T08:20:00Z'
    - type: Degraded
      status: 'False'
      lastTransitionTime: '2025-01-10T08:20:00Z'
    - type: Progressing
      status: 'False'
      lastTransitionTime: '2025-03-04T10:12:00Z'
