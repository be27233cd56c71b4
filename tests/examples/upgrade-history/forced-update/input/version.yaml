apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version, creationTimestamp: '2020-03-20T08:00:05Z'}
spec:
  clusterID: 00000000-1111-4222-8333-444444444444
  desiredUpdate: {version: 4.3.9, image: 'registry.example.test/release@sha256:342e332e39', force: true}
status:
  conditions:
  - {type: Upgradeable, status: 'False', lastTransitionTime: '2020-04-02T09:00:00Z', reason: Policy_Edited, message: 'Cluster operator kube-apiserver cannot be upgraded: PolicyUpgradeable: the default policy
      was edited'}
  - {type: Progressing, status: 'True', lastTransitionTime: '2020-04-02T12:00:00Z', message: 'Working towards 4.3.9: 12% complete'}
  history:
  - {version: 4.3.9, image: 'registry.example.test/release@sha256:342e332e39', state: Partial, startedTime: '2020-04-02T12:00:00Z', completionTime: null, verified: true}
  - {version: 4.3.5, image: 'registry.example.test/release@sha256:342e332e35', state: Completed, startedTime: '2020-03-20T08:00:05Z', completionTime: '2020-03-20T08:35:00Z', verified: false}
