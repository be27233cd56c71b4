# Everything that upgrade-history reads. It never writes to a cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: upgrade-history-read
rules:
  # Only `record` needs `watch`, and `list` on the ClusterVersion.
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get, list, watch]
  - apiGroups: [config.openshift.io]
    resources: [clusteroperators]
    verbs: [list, watch]
  # Each operator writes its events in its own namespace.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch]
  # Shows whether the cluster has a hosted or a single-node control plane.
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get]
  # Only --to uses the pools.
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list]
