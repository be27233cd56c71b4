apiVersion: v1
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: ConfigObservationDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: GuardControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: InstallerControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: InstallerPodContainerWaitingDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: InstallerPodNetworkingDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: InstallerPodPendingDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: MissingStaticPodControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: NodeControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: NodeInstallerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: ResourceSyncControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: RevisionControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: StaticPodsDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: TargetConfigControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: StaticPodFallbackRevisionDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: StartupMonitorPodDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: CertRotation_LocalhostServing_Degraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', message: 3 nodes are active; 3 nodes are at revision 9; 0 nodes have achieved new revision 10, status: 'True',
      type: StaticPodsAvailable}
    latestAvailableRevision: 10
    nodeStatuses:
    - {currentRevision: 9, nodeName: m0, targetRevision: 10}
    - {currentRevision: 9, nodeName: m1}
    - {currentRevision: 9, nodeName: m2}
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: ConfigObservationDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: GuardControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: InstallerControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: InstallerPodContainerWaitingDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: InstallerPodNetworkingDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: InstallerPodPendingDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: MissingStaticPodControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: NodeControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: NodeInstallerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: ResourceSyncControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: RevisionControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: StaticPodsDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: TargetConfigControllerDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'False', type: EtcdMembersDegraded}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: EtcdMembersAvailable}
    - {lastTransitionTime: '2025-03-04T08:00:00Z', message: 3 nodes are active; 3 nodes are at revision 4, status: 'True', type: StaticPodsAvailable}
    latestAvailableRevision: 4
    nodeStatuses:
    - {currentRevision: 4, nodeName: m0}
    - {currentRevision: 4, nodeName: m1}
    - {currentRevision: 4, nodeName: m2}
kind: List
