apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  overrides:
  - {kind: Deployment, name: network-operator, unmanaged: true}
  desiredUpdate: {version: 4.19.2, image: 'registry.example.test/release@sha256:342e31392e32', force: false}
status:
  conditions: []
  history:
  - {version: 4.19.1, image: 'registry.example.test/release@sha256:342e31392e31', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
