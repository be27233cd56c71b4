apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  desiredUpdate: {version: 4.18.5, image: 'registry.example.test/release@sha256:342e31382e35', force: false}
status:
  conditions:
  - {type: ReleaseAccepted, status: 'False', lastTransitionTime: '2025-03-04T10:00:00Z', reason: RetrievePayload, message: 'Retrieving payload failed version="4.18.5" image="registry.example.test/release@sha256:342e31382e35"
      failure=The update cannot be verified: unable to verify sha256:aa against keyrings: k'}
  history:
  - {version: 4.18.4, image: 'registry.example.test/release@sha256:342e31382e34', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
