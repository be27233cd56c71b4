# Generated from the code: see docs/testing.md.
#
# What `kubectl cert-audit` needs. cert-audit-read has no Secrets: it gives the CAs, the default
# ingress certificate, and the webhooks' CA bundles. Its Roles are for OpenShift.
# cert-audit-admin adds every TLS Secret. The plugin keeps no key, but the server sends them, so
# that role amounts to cluster-admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cert-audit-read
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kubeadm-config, extension-apiserver-authentication]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [apiservers]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [ingresses]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [operator.openshift.io]
    resources: [ingresscontrollers]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [clusteroperators]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [proxies]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    resourceNames: [kubernetes]
    verbs: [get]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cert-audit-read
  namespace: openshift-config
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cert-audit-read
  namespace: openshift-config-managed
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cert-audit-admin
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
