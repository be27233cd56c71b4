apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-cluster-version}
  reason: PreconditionWarn
  message: 'precondition warning for payload loaded version="4.18.2" image="registry.example.test/release@sha256:342e31382e32": Forced through blocking failures: Multiple precondition checks failed:

    * Precondition "ClusterVersionUpgradeable" failed because of "MultipleReasons": Cluster should not be upgraded between minor versions for multiple reasons: AdminAckRequired,IncompatibleOperatorsInstalled

    * Kubernetes 1.31 removes several APIs. Acknowledge this before updating.

    * Cluster operator operator-lifecycle-manager should not be upgraded between minor versions: ClusterServiceVersions blocking the update:

    - demo/widget supports 4.17 at most

    * Precondition "ClusterVersionRecommendedUpdate" failed because of "UnknownUpdate": RetrievedUpdates=True (), so the update from 4.17.3 to 4.17.5 is probably neither recommended nor supported.'
  count: 1
  firstTimestamp: '2025-03-04T11:59:58Z'
  lastTimestamp: '2025-03-04T11:59:58Z'
- apiVersion: v1
  kind: Event
  metadata: {name: e2, namespace: openshift-cluster-version}
  reason: PreconditionsPassed
  message: preconditions passed for payload loaded version="4.18.2" image="registry.example.test/release@sha256:342e31382e32"
  count: 1
  firstTimestamp: '2025-03-04T11:59:58Z'
  lastTimestamp: '2025-03-04T11:59:58Z'
