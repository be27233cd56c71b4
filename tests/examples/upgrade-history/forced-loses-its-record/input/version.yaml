apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  desiredUpdate: {version: 4.17.5, image: 'registry.example.test/release@sha256:342e31372e35', force: false}
status:
  conditions:
  - {type: Progressing, status: 'True', lastTransitionTime: '2025-03-04T13:00:00Z', message: 'Working towards 4.17.5: 9 of 900 done (1% complete)'}
  history:
  - {version: 4.17.5, image: 'registry.example.test/release@sha256:342e31372e35', state: Partial, startedTime: '2025-03-04T13:00:00Z', completionTime: null, verified: true, acceptedRisks: 'Precondition
      "ClusterVersionRecommendedUpdate" failed because of "UnknownUpdate": RetrievedUpdates=True (), so the update from 4.17.3 to 4.17.5 is probably neither recommended nor supported.'}
  - {version: 4.17.3, image: 'registry.example.test/release@sha256:342e31372e33', state: Completed, startedTime: '2025-03-04T10:02:00Z', completionTime: '2025-03-04T11:10:00Z', verified: true}
  - {version: 4.17.2, image: 'registry.example.test/release:latest', state: Partial, startedTime: '2025-03-04T10:00:00Z', completionTime: '2025-03-04T10:02:00Z', verified: false}
  - {version: 4.17.1, image: 'registry.example.test/release@sha256:342e31372e31', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
