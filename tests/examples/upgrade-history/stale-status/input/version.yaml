apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-09-01T08:00:00Z'}
spec: {channel: stable-4.20}
status:
  history:
  - {version: 4.19.9, image: 'registry.example.test/release@sha256:4199', state: Completed, verified: true, startedTime: '2025-10-07T09:00:00Z', completionTime: '2025-10-07T10:10:00Z'}
  - {version: 4.19.2, image: 'registry.example.test/release@sha256:4192', state: Completed, verified: false, startedTime: '2025-09-01T08:00:00Z', completionTime: '2025-09-01T08:30:00Z'}
  conditions:
  - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
  - {type: Failing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
  - {type: Progressing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
  - {type: RetrievedUpdates, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
  availableUpdates:
  - {version: 4.20.1, image: 'registry.example.test/release@sha256:4201'}
