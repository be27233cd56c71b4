apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: ingress}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-03-04T09:00:00Z', reason: Canary, message: The canary route is failing}
    versions:
    - {name: operator, version: 4.17.3}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: operator-lifecycle-manager}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Upgradeable, status: 'False', lastTransitionTime: '2025-03-04T08:00:00Z', reason: IncompatibleOperatorsInstalled, message: 'ClusterServiceVersions blocking the update:

        - demo/widget supports 4.17 at most'}
    versions:
    - {name: operator, version: 4.17.3}
