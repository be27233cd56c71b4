# What `kubectl fallback revert` and `redeploy` need on top of fallback-read.yaml.
# Whoever may patch these resources can set any flag of the control plane, and so take over the
# cluster: grant this only to cluster admins.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fallback-write
rules:
  - apiGroups: [operator.openshift.io]
    resources: [kubeapiservers, etcds, kubecontrollermanagers, kubeschedulers]
    resourceNames: [cluster]
    verbs: [patch]
