# What `kubectl etcd-sans` needs to inspect a cluster. Bind each role to the user.
#
# Grant it only to users who may be cluster-admin. Listing these Secrets exposes etcd's private keys.
# Exec in an etcd pod gives access to all of its data. Without exec, the plugin cannot read the
# member list. It then uses the etcd-endpoints ConfigMap or the pods' flags, and says so.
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
---
# OpenShift only.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: etcd-sans-read
  namespace: openshift-etcd
rules:
  - apiGroups: [""]
    resources: [configmaps, pods, secrets]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # Exec over WebSocket needs get. From Kubernetes 1.35 it also needs create.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
---
# kubeadm and RKE2 only. Replace these pod names with the names of your etcd pods.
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
  - apiGroups: [""]
    resources: [pods/exec]
    resourceNames: [etcd-m0, etcd-m1, etcd-m2]
    verbs: [get, create]
