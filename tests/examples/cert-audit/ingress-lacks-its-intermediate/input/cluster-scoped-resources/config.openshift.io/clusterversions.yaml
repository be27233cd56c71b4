apiVersion: v1
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterVersion
  metadata:
    name: version
  spec:
    clusterID: 0d3f6a52-7c1e-4b8a-9f21-5a6b7c8d9e0f
  status:
    history:
    - startedTime: '2025-02-03T12:00:00Z'
      state: Completed
      version: 4.18.5
kind: List
metadata: {}
