# Everything that `kubectl csr-audit` reads. Bind each Role in its own namespace. On plain
# Kubernetes, leave out the Roles in openshift-* namespaces. To read the gauge from OpenShift's
# monitoring, also bind the built-in ClusterRole cluster-monitoring-view.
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
  - apiGroups: [machine.openshift.io, cluster.x-k8s.io]
    resources: [machines]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
  - apiGroups: [k8s.ovn.org, network.openshift.io]
    resources: [egressips, hostsubnets]
    verbs: [list]
  # For expiry. These hold only the certificates of certificate authorities.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [csr-controller-ca, kube-apiserver-to-kubelet-client-ca]
    verbs: [get]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [infrastructures, ingresses, networks]
    resourceNames: [cluster]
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
  # To see an operator that does not run.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [machine-approver]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: csr-audit-read
  namespace: openshift-monitoring
rules:
  - apiGroups: [route.openshift.io]
    resources: [routes]
    resourceNames: [thanos-querier]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: csr-audit-read
  namespace: openshift-config-managed
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [default-ingress-cert]
    verbs: [get]
