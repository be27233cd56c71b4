# Generated from the code: see docs/testing.md.
#
# Everything that `kubectl csr-audit` reads. Bind each Role in its own namespace. On plain
# Kubernetes, leave out the Roles in openshift-* namespaces. To read the gauge from OpenShift's
# monitoring, also bind the built-in ClusterRole cluster-monitoring-view.
#
# The ClusterRole's ConfigMaps are for expiry. They hold only the certificates of certificate
# authorities. The Deployment shows a machine approver that does not run.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: csr-audit-read
rules:
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [list]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [machine.openshift.io]
    resources: [machines]
    verbs: [list]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machines]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [networks]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [ingresses]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [csr-controller-ca, kube-apiserver-to-kubelet-client-ca]
    verbs: [get]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list]
  - apiGroups: [k8s.ovn.org]
    resources: [egressips]
    verbs: [list]
  - apiGroups: [network.openshift.io]
    resources: [hostsubnets]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: csr-audit-read
  namespace: default
rules:
  - apiGroups: [""]
    resources: [services]
    resourceNames: [kubernetes]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: csr-audit-read
  namespace: kube-node-lease
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: csr-audit-read
  namespace: kube-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kube-controller-manager]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: csr-audit-read
  namespace: openshift-cluster-machine-approver
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [machine-approver-config]
    verbs: [get]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [cluster-machine-approver-leader]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [machine-approver]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: csr-audit-read
  namespace: openshift-config-managed
rules:
  # To verify the monitoring's route.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [default-ingress-cert]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: csr-audit-read
  namespace: openshift-monitoring
rules:
  # To find the monitoring, which has the gauge.
  - apiGroups: [route.openshift.io]
    resources: [routes]
    resourceNames: [thanos-querier]
    verbs: [get]
