apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  channel: stable-4.18
  desiredUpdate: {version: 4.17.3, image: 'registry.example.test/release@sha256:342e31372e33', force: true}
status:
  conditions:
  - {type: Upgradeable, status: 'False', lastTransitionTime: '2025-03-04T08:00:00Z', reason: MultipleReasons, message: 'Cluster should not be upgraded between minor versions for multiple reasons: AdminAckRequired,IncompatibleOperatorsInstalled

      * Kubernetes 1.31 removes several APIs. Acknowledge this before updating.

      * Cluster operator operator-lifecycle-manager should not be upgraded between minor versions: ClusterServiceVersions blocking the update:

      - demo/widget supports 4.17 at most'}
  - {type: UpgradeableAdminAckRequired, status: 'False', lastTransitionTime: '2025-03-04T07:00:00Z', reason: AdminAckRequired, message: Kubernetes 1.31 removes several APIs. Acknowledge this before updating.}
  - {type: UpgradeableClusterOperators, status: 'False', lastTransitionTime: '2025-03-04T08:00:00Z', reason: IncompatibleOperatorsInstalled, message: 'Cluster operator operator-lifecycle-manager should
      not be upgraded between minor versions: ClusterServiceVersions blocking the update:

      - demo/widget supports 4.17 at most'}
  - {type: RetrievedUpdates, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
  history:
  - {version: 4.17.3, image: 'registry.example.test/release@sha256:342e31372e33', state: Completed, startedTime: '2025-02-01T10:00:00Z', completionTime: '2025-02-01T11:00:00Z', verified: true}
  - {version: 4.17.1, image: 'registry.example.test/release@sha256:342e31372e31', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
  availableUpdates:
  - {version: 4.17.4, image: 'registry.example.test/release@sha256:342e31372e34'}
  conditionalUpdates:
  - release: {version: 4.17.9, image: 'registry.example.test/release@sha256:342e31372e39'}
    risks:
    - {name: SlowDisks, message: Nodes with slow disks may not boot., url: 'https://example.test/1'}
    conditions:
    - {type: Recommended, status: 'False', lastTransitionTime: '2025-03-04T08:00:00Z', reason: SlowDisks, message: This cluster has slow disks.}
