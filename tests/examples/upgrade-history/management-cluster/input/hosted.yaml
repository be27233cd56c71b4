apiVersion: v1
kind: List
items:
- apiVersion: hypershift.openshift.io/v1beta1
  kind: HostedCluster
  metadata: {name: bad, namespace: clusters}
  spec:
    release: {image: 'registry.example.test/release:4.19.9-multi'}
  status:
    version:
      desired: {version: 4.19.9}
      history:
      - {version: 4.19.9, image: 'registry.example.test/release@sha256:4199', state: Completed, verified: false, startedTime: '2025-10-07T09:00:00Z', completionTime: '2025-10-07T10:10:00Z'}
      - {version: 4.19.2, image: 'registry.example.test/release@sha256:4192', state: Completed, verified: false, startedTime: '2025-09-01T08:00:00Z', completionTime: '2025-09-01T08:30:00Z'}
      availableUpdates:
      - {version: 4.20.1, image: 'registry.example.test/release@sha256:4201'}
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: EtcdAvailable, status: 'False', lastTransitionTime: '2025-11-04T12:00:00Z', reason: EtcdWaitingForQuorum, message: Waiting for etcd to reach quorum}
    - {type: ValidReleaseImage, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: ClusterVersionAvailable, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: ClusterVersionSucceeding, status: 'False', lastTransitionTime: '2025-11-04T12:05:00Z', reason: ClusterOperatorNotAvailable, message: Cluster operator console is not available}
    - {type: ClusterVersionUpgradeable, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: hypershift.openshift.io/v1beta1
  kind: HostedCluster
  metadata: {name: good, namespace: clusters}
  spec:
    release: {image: 'registry.example.test/release:4.19.9-multi'}
  status:
    version:
      desired: {version: 4.19.9}
      history:
      - {version: 4.19.9, image: 'registry.example.test/release@sha256:4199', state: Completed, verified: false, startedTime: '2025-10-07T09:00:00Z', completionTime: '2025-10-07T10:10:00Z'}
      - {version: 4.19.2, image: 'registry.example.test/release@sha256:4192', state: Completed, verified: false, startedTime: '2025-09-01T08:00:00Z', completionTime: '2025-09-01T08:30:00Z'}
      availableUpdates:
      - {version: 4.20.1, image: 'registry.example.test/release@sha256:4201'}
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: EtcdAvailable, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: ValidReleaseImage, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: ClusterVersionAvailable, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: ClusterVersionSucceeding, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: ClusterVersionUpgradeable, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: hypershift.openshift.io/v1beta1
  kind: NodePool
  metadata: {name: bad-a, namespace: clusters}
  spec: {clusterName: bad, replicas: 2}
  status:
    replicas: 2
    version: 4.19.9
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: AllNodesHealthy, status: 'False', lastTransitionTime: '2025-11-04T12:10:00Z', reason: NodeConditionsFailed, message: 1 of 2 machines are not healthy}
    - {type: UpdatingVersion, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
- apiVersion: hypershift.openshift.io/v1beta1
  kind: NodePool
  metadata: {name: good-a, namespace: clusters}
  spec: {clusterName: good, replicas: 2}
  status:
    replicas: 2
    version: 4.19.9
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: AllNodesHealthy, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: UpdatingVersion, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
