# Generated from the code: see docs/testing.md.
#
# What `kubectl fallback` needs to inspect, and for `diff`, `revisions`, `wait` and dry runs. Bind
# the ClusterRole, and each Role in its namespace. No Secret is read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fallback-read
rules:
  - apiGroups: [operator.openshift.io]
    resources: [kubeapiservers]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [operator.openshift.io]
    resources: [etcds]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [operator.openshift.io]
    resources: [kubecontrollermanagers]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [operator.openshift.io]
    resources: [kubeschedulers]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [kube-apiserver-operator, etcd-operator, kube-controller-manager-operator, openshift-kube-scheduler-operator]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fallback-read
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fallback-read
  namespace: openshift-kube-apiserver
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fallback-read
  namespace: openshift-kube-controller-manager
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fallback-read
  namespace: openshift-kube-scheduler
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
