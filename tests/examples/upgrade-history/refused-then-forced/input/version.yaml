apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  desiredUpdate: {version: 4.18.5, image: 'registry.example.test/release@sha256:342e31382e35', force: true}
status:
  conditions: []
  history:
  - {version: 4.18.5, image: 'registry.example.test/release@sha256:342e31382e35', state: Completed, startedTime: '2025-03-04T10:20:00Z', completionTime: '2025-03-04T11:30:00Z', verified: false, acceptedRisks: 'Target
      release version="4.18.5" image="registry.example.test/release@sha256:342e31382e35" cannot be verified, but continuing anyway because the update was forced: unable to verify sha256:aa against keyrings:
      k

      [detail]'}
  - {version: 4.18.4, image: 'registry.example.test/release@sha256:342e31382e34', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
