# What `kubectl etcd-sans reissue` needs in addition to all roles of etcd-sans-read.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-write
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, delete]
