apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2020-01-01T00:00:00Z'}
spec: {clusterID: 00000000-1111-4222-8333-444444444444}
status:
  conditions: []
  history:
  - {version: '', image: 'registry.example.test/release@sha256:637573746f6d', state: Completed, startedTime: '2021-09-01T10:00:00Z', completionTime: '2021-09-01T11:00:00Z', verified: true}
  - {version: 4.7.2, image: 'registry.example.test/release@sha256:6d756c7469', state: Completed, startedTime: '2021-08-01T10:00:00Z', completionTime: '2021-08-01T11:00:00Z', verified: true}
  - {version: 4.7.2, image: 'mirror.example.test/release@sha256:342e372e32', state: Completed, startedTime: '2021-07-01T10:00:00Z', completionTime: '2021-07-01T10:20:00Z', verified: true}
  - {version: 4.7.2, image: 'registry.example.test/release@sha256:342e372e32', state: Completed, startedTime: '2021-06-01T10:00:00Z', completionTime: '2021-06-01T11:00:00Z', verified: false}
  - {version: 4.7.4, image: 'registry.example.test/release@sha256:342e372e34', state: Completed, startedTime: '2021-05-01T10:00:00Z', completionTime: '2021-05-01T11:00:00Z', verified: false}
  - {version: 4.6.9, image: 'registry.example.test/release@sha256:342e362e39', state: Completed, startedTime: '2021-01-01T10:00:00Z', completionTime: '2021-01-01T11:00:00Z', verified: true}
