# Everything that upgrade-history reads. It never writes to a cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: upgrade-history-read
rules:
  # `watch` on any of these, and `list` on the ClusterVersion, are for `record` alone.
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
  # To recognise a hosted or a single-node control plane.
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get]
  # For --to.
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list]
