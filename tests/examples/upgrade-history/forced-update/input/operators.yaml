apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: kube-apiserver}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2020-03-20T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2020-03-20T08:20:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2020-03-20T08:20:00Z'}
    - {type: Upgradeable, status: 'False', lastTransitionTime: '2020-04-02T08:59:00Z', reason: Policy_Edited, message: 'PolicyUpgradeable: the default policy was edited'}
    versions:
    - {name: operator, version: 4.3.5}
