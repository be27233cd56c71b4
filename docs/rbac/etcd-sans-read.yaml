# Generated from the code: see docs/testing.md.
#
# What `kubectl etcd-sans` needs to inspect a cluster. Bind each role to the user.
#
# The roles named etcd-sans-read expose no key and no data. With only those, the plugin reports
# each member's health from the operator, the pods and the Nodes. It skips the certificates and
# the alarms.
#
# The roles named etcd-sans-admin AMOUNT TO CLUSTER-ADMIN. Listing these Secrets exposes etcd's
# private keys. Exec in an etcd pod gives access to all of its data.
#
# The roles in openshift-etcd and openshift-etcd-operator are only for OpenShift. The second is to
# check that the operator is running. The roles in kube-system are only for kubeadm and RKE2.
# There, replace the pod names with the names of your etcd pods.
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
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get]
---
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
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-read
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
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
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-admin
  namespace: kube-system
rules:
  # For etcd's own member list, its health check and its alarms. Exec over WebSocket needs get. From
  # Kubernetes 1.35 it also needs create.
  - apiGroups: [""]
    resources: [pods/exec]
    resourceNames: [etcd-m0, etcd-m1, etcd-m2]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-admin
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
  # For etcd's own member list, its health check and its alarms. Exec over WebSocket needs get. From
  # Kubernetes 1.35 it also needs create.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
