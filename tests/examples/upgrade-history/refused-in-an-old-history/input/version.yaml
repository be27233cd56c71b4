apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2020-08-01T08:00:05Z'}
spec: {clusterID: 00000000-1111-4222-8333-444444444444}
status:
  conditions: []
  history:
  - {version: 4.5.4, image: 'registry.example.test/release@sha256:342e352e34', state: Completed, startedTime: '2020-08-12T10:01:00Z', completionTime: '2020-08-12T10:03:00Z', verified: false}
  - {version: 4.5.5, image: 'registry.example.test/release@sha256:342e352e35', state: Partial, startedTime: '2020-08-12T10:00:00Z', completionTime: '2020-08-12T10:01:00Z', verified: false}
  - {version: 4.5.4, image: 'registry.example.test/release@sha256:342e352e34', state: Completed, startedTime: '2020-08-01T08:00:05Z', completionTime: '2020-08-01T08:35:00Z', verified: false}
