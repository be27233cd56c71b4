# What `kubectl etcd-sans reissue` needs in addition to etcd-sans-read.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: etcd-sans-write
rules:
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-write
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, delete]
---
# To check that the operator is running.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-write
  namespace: openshift-etcd-operator
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [etcd-operator]
    verbs: [get]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
