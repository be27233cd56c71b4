# What `kubectl etcd-sans` needs to inspect a cluster. Bind each role to the user.
#
# The roles named etcd-sans-read expose no key and no data. With only those, the plugin reports each
# member's health from the operator, the pods and the Nodes. It skips the certificates and the alarms.
#
# The roles named etcd-sans-admin AMOUNT TO CLUSTER-ADMIN. Listing these Secrets exposes etcd's private
# keys. Exec in an etcd pod gives access to all of its data.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: etcd-sans-read
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [operator.openshift.io]
    resources: [etcds]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions, infrastructures]
    resourceNames: [version, cluster]
    verbs: [get]
---
# OpenShift only.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-read
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [configmaps, pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
# OpenShift only. To check that the operator is running.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-read
  namespace: openshift-etcd-operator
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [etcd-operator]
    verbs: [get]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
---
# OpenShift only. For the certificates, etcd's own member list, its health check and its alarms.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-admin
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
  # Exec over WebSocket needs get. From Kubernetes 1.35 it also needs create.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
---
# kubeadm and RKE2 only. Here and below, replace the pod names with the names of your etcd pods.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-read
  namespace: kube-system
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods/log]
    resourceNames: [etcd-m0, etcd-m1, etcd-m2]
    verbs: [get]
---
# kubeadm and RKE2 only. For etcd's own member list, its health check and its alarms.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-admin
  namespace: kube-system
rules:
  - apiGroups: [""]
    resources: [pods/exec]
    resourceNames: [etcd-m0, etcd-m1, etcd-m2]
    verbs: [get, create]
