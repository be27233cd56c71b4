apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: dns}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: image-registry}
  status:
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: NoReplicasAvailable, message: 'Available:
        The deployment does not have available replicas'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
    relatedObjects:
    - {resource: namespaces, name: openshift-image-registry}
