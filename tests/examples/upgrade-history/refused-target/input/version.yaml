apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  desiredUpdate: {version: 4.13.2, image: 'registry.example.test/release@sha256:342e31332e32', force: false}
status:
  conditions:
  - {type: ReleaseAccepted, status: 'False', lastTransitionTime: '2025-03-04T10:00:00Z', reason: PreconditionChecks, message: 'Preconditions failed for payload loaded version="4.13.2" image="registry.example.test/release@sha256:342e31332e32":
      Precondition "EtcdRecentBackup" failed because of "UpgradeBackupFailed": RecentBackup: the backup pod failed'}
  history:
  - {version: 4.12.9, image: 'registry.example.test/release@sha256:342e31322e39', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
