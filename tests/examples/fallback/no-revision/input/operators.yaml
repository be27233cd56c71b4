apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0}
    - {nodeName: m1}
    - {nodeName: m2}
    conditions:
    - {type: InstallerControllerDegraded, status: 'True', message: 'missing required resources: [configmaps: config-0,kube-apiserver-pod-0]', lastTransitionTime: '2025-03-04T09:00:00Z'}
    - {type: RevisionControllerDegraded, status: 'True', message: configmaps "kube-apiserver-pod" not found, lastTransitionTime: '2025-03-04T09:00:00Z'}
