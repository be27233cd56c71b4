# The read roles of docs/rbac/ together, without Secrets and exec.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-triage-read
rules:
  - apiGroups: [""]
    resources: [nodes, events]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods, namespaces, services, persistentvolumeclaims, replicationcontrollers]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, daemonsets, statefulsets, replicasets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list]
  - apiGroups: [operators.coreos.com]
    resources: [clusterserviceversions]
    verbs: [list]
  - apiGroups: [route.openshift.io]
    resources: [routes]
    verbs: [list]
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  - apiGroups: [machine.openshift.io, cluster.x-k8s.io]
    resources: [machines]
    verbs: [list]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list, watch]
  - apiGroups: [hypershift.openshift.io]
    resources: [hostedclusters, nodepools]
    verbs: [get, list]
  - apiGroups: [k8s.ovn.org, network.openshift.io]
    resources: [egressips, hostsubnets]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [clusteroperators]
    verbs: [list, watch]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get, list, watch]
  - apiGroups: [config.openshift.io]
    resources: [apiservers, clusterversions, infrastructures, ingresses, networks, proxies]
    resourceNames: [cluster, version]
    verbs: [get]
  - apiGroups: [operator.openshift.io]
    resources: [kubeapiservers, etcds, kubecontrollermanagers, kubeschedulers]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [operator.openshift.io]
    resources: [ingresscontrollers]
    verbs: [list]
  # These are granted by name in every namespace, because their own namespaces may not exist.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames:
      [csr-controller-ca, kube-apiserver-to-kubelet-client-ca, machine-approver-config, default-ingress-cert,
       extension-apiserver-authentication, kubeadm-config]
    verbs: [get]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kube-controller-manager, cluster-machine-approver-leader]
    verbs: [get]
  - apiGroups: [""]
    resources: [services]
    resourceNames: [kubernetes]
    verbs: [get]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    resourceNames: [kubernetes]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames:
      [cluster-version-operator, etcd-operator, kube-apiserver-operator, kube-controller-manager-operator,
       machine-approver, machine-config-controller, openshift-kube-scheduler-operator]
    verbs: [get]
  - apiGroups: [route.openshift.io]
    resources: [routes]
    resourceNames: [thanos-querier]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-triage-read
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-read
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cluster-triage-read
  namespace: kube-node-lease
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-triage-read
  namespace: kube-node-lease
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: cluster-triage-read
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-triage-read-logs
rules:
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
# A failing pod that the platform depends on, such as a webhook's, can be in any namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-triage-read-logs
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-triage-read-logs
subjects:
  - kind: ServiceAccount
    name: cluster-triage
    namespace: cluster-triage
