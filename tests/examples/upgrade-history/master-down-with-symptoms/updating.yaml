apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-09-01T08:00:00Z'}
status:
  history:
  - {version: 4.19.9, image: 'registry.example.test/release@sha256:4199', state: Partial, verified: true, startedTime: '2025-11-04T11:00:00Z'}
  - {version: 4.19.2, image: 'registry.example.test/release@sha256:4192', state: Completed, verified: false, startedTime: '2025-09-01T08:00:00Z', completionTime: '2025-09-01T08:30:00Z'}
