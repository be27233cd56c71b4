# WARNING: THIS AMOUNTS TO CLUSTER-ADMIN.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cluster-triage-etcd-admin
  namespace: kube-system
rules:
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-triage-etcd-admin
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: cluster-triage-etcd-admin
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
