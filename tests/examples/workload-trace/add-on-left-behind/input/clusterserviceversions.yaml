apiVersion: v1
kind: List
items:
- apiVersion: operators.coreos.com/v1alpha1
  kind: ClusterServiceVersion
  metadata: {name: logging.v6.1.0, namespace: openshift-logging}
  status: {phase: Failed, reason: TooManyOperatorGroups, message: 'csv created in namespace with multiple operatorgroups,
      can''t pick one automatically', lastTransitionTime: '2026-03-10T10:30:00Z'}
