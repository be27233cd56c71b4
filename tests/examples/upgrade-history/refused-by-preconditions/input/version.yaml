apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  desiredUpdate: {version: 4.18.2, image: 'registry.example.test/release@sha256:342e31382e32', force: false}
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
  - {type: ReleaseAccepted, status: 'False', lastTransitionTime: '2025-03-04T10:00:00Z', reason: PreconditionChecks, message: 'Preconditions failed for payload loaded version="4.18.2" image="registry.example.test/release@sha256:342e31382e32":
      Multiple precondition checks failed:

      * Precondition "ClusterVersionUpgradeable" failed because of "MultipleReasons": Cluster should not be upgraded between minor versions for multiple reasons: AdminAckRequired,IncompatibleOperatorsInstalled

      * Kubernetes 1.31 removes several APIs. Acknowledge this before updating.

      * Cluster operator operator-lifecycle-manager should not be upgraded between minor versions: ClusterServiceVersions blocking the update:

      - demo/widget supports 4.17 at most

      * Precondition "ClusterVersionRecommendedUpdate" failed because of "UnknownUpdate": RetrievedUpdates=True (), so the update from 4.17.3 to 4.17.5 is probably neither recommended nor supported.'}
  history:
  - {version: 4.17.3, image: 'registry.example.test/release@sha256:342e31372e33', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
