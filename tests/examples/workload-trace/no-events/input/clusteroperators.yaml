apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: insights}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2026-03-10T11:18:00Z', reason: UploadFailed, message: 'Unable
        to report: gateway server reported unexpected error code: 415'}
