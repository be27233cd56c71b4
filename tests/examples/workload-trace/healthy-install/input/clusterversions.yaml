apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterVersion
  metadata: {name: version}
  spec: {clusterID: 11111111-2222-3333-4444-555555555555}
  status:
    history:
    - {state: Partial, version: 4.18.3, startedTime: '2026-03-10T11:40:00Z'}
