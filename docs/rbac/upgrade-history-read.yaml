# Generated from the code: see docs/testing.md.
#
# Everything that upgrade-history reads. It never writes to a cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: upgrade-history-read
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [cluster-version-operator, machine-config-controller]
    verbs: [get]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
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
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  # What keeps a node from draining. Pods are also listed to find an operator's log.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # Only for --hosted, on a management cluster. That needs no other right.
  - apiGroups: [hypershift.openshift.io]
    resources: [hostedclusters]
    verbs: [get]
  - apiGroups: [hypershift.openshift.io]
    resources: [nodepools]
    verbs: [list]
  # For the operators' logs. This allows every pod's log. `timeline --no-logs` needs none, and the
  # default report only those in openshift-cluster-version and openshift-machine-config-operator.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
