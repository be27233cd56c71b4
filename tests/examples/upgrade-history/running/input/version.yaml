apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2025-01-10T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  desiredUpdate: {version: 4.17.5, image: 'registry.example.test/release@sha256:342e31372e35', force: false}
status:
  conditions:
  - {type: Progressing, status: 'True', lastTransitionTime: '2025-03-04T10:00:00Z', message: 'Working towards 4.17.5: 700 of 900 done (77% complete), waiting on dns, network'}
  - {type: Failing, status: 'True', lastTransitionTime: '2025-03-04T11:00:00Z', reason: ClusterOperatorDegraded, message: Cluster operator network is degraded}
  history:
  - {version: 4.17.5, image: 'registry.example.test/release@sha256:342e31372e35', state: Partial, startedTime: '2025-03-04T10:00:00Z', completionTime: null, verified: true, acceptedRisks: 'The target release
      registry.example.test/release@sha256:342e31372e35 is exposed to the risks [SlowDisks,OldBios] which were all explicitly accepted by the cluster administrator.'}
  - {version: 4.17.3, image: 'registry.example.test/release@sha256:342e31372e33', state: Completed, startedTime: '2025-01-10T08:00:05Z', completionTime: '2025-01-10T08:35:00Z', verified: false}
