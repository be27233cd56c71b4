apiVersion: config.openshift.io/v1
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterVersion
  metadata: {name: version, resourceVersion: "10"}
  spec: {clusterID: 11111111-2222-3333-4444-555555555555}
  status:
    history:
    - {version: 4.19.2, image: "r.example.test/r@sha256:2", state: Completed, verified: false, startedTime: "2025-09-01T08:00:00Z", completionTime: "2025-09-01T08:30:00Z"}
kind: ClusterVersionList
