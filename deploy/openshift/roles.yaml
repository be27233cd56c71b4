# The read rights in OpenShift's own namespaces, without Secrets and exec.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-triage-read-revisions
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-triage-read-revisions
  namespace: openshift-etcd
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-read-revisions
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-triage-read-revisions
  namespace: openshift-kube-apiserver
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-read-revisions
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-triage-read-revisions
  namespace: openshift-kube-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-read-revisions
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-triage-read-revisions
  namespace: openshift-kube-scheduler
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-read-revisions
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
---
# For the CA bundles.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-triage-read-bundles
  namespace: openshift-config
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-read-revisions
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-triage-read-bundles
  namespace: openshift-config-managed
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-read-revisions
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
---
# For the gauge of pending CSRs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-triage-read-metrics
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-monitoring-view
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
