# What `kubectl fallback` needs to inspect, and for `diff`, `revisions`, `wait` and dry runs.
# Bind the ClusterRole, and each Role in its namespace. No Secret is read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fallback-read
rules:
  - apiGroups: [operator.openshift.io]
    resources: [kubeapiservers, etcds, kubecontrollermanagers, kubeschedulers]
    resourceNames: [cluster]
    verbs: [get]
  # To tell a hosted control plane, and to name the cluster in a report.
  - apiGroups: [config.openshift.io]
    resources: [infrastructures, clusterversions]
    resourceNames: [cluster, version]
    verbs: [get]
  # To see an operator that does not run.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames:
      [kube-apiserver-operator, etcd-operator, kube-controller-manager-operator, openshift-kube-scheduler-operator]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fallback-read
  namespace: openshift-kube-apiserver
rules:
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fallback-read
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fallback-read
  namespace: openshift-kube-controller-manager
rules:
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fallback-read
  namespace: openshift-kube-scheduler
rules:
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [list]
