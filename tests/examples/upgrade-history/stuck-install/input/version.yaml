apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-09-01T08:00:00Z'}
spec: {channel: stable-4.20}
status:
  history:
  - {version: 4.19.9, image: 'registry.example.test/release@sha256:4199', state: Partial, verified: false, startedTime: '2025-09-01T08:00:00Z', completionTime: null}
  conditions:
  - {type: Available, status: 'False', lastTransitionTime: '2025-09-01T08:00:00Z'}
  - {type: Failing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
  - {type: Progressing, status: 'True', lastTransitionTime: '2025-09-01T08:00:00Z', message: 'Working towards 4.19.9: 794 of 872 done (91% complete)'}
  - {type: RetrievedUpdates, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
