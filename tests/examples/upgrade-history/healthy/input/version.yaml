apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  desiredUpdate: {version: 4.17.3, image: 'registry.example.test/release@sha256:342e31372e33', force: false}
status:
  conditions:
  - {type: RetrievedUpdates, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
  history:
  - {version: 4.17.3, image: 'registry.example.test/release@sha256:342e31372e33', state: Completed, startedTime: '2025-03-04T10:00:00Z', completionTime: '2025-03-04T11:00:00Z', verified: true}
  - {version: 4.17.1, image: 'registry.example.test/release@sha256:342e31372e31', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
  availableUpdates:
  - {version: 4.17.4, image: 'registry.example.test/release@sha256:342e31372e34'}
