apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata: {name: good, namespace: clusters-good}
spec: {releaseImage: 'registry.example.test/release@sha256:4199'}
status:
  version: 4.19.9
  versionStatus:
    desired: {version: 4.19.9}
    history:
    - {version: 4.19.9, image: 'registry.example.test/release@sha256:4199', state: Completed, verified: false, startedTime: '2025-10-07T09:00:00Z', completionTime: '2025-10-07T10:10:00Z'}
    - {version: 4.19.2, image: 'registry.example.test/release@sha256:4192', state: Completed, verified: false, startedTime: '2025-09-01T08:00:00Z', completionTime: '2025-09-01T08:30:00Z'}
    availableUpdates:
    - {version: 4.20.1, image: 'registry.example.test/release@sha256:4201'}
  conditions:
  - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
  - {type: ClusterVersionFailing, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
  - {type: ClusterVersionUpgradeable, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z', reason: AdminAckRequired, message: An administrator must acknowledge the removed APIs.}
