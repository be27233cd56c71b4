# WARNING: THIS AMOUNTS TO CLUSTER-ADMIN.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-triage-secrets-admin
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-triage-secrets-admin
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-secrets-admin
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
