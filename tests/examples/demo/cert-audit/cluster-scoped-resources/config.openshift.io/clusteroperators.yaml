apiVersion: v1
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata:
    name: kube-apiserver
  status:
    conditions:
    - lastTransitionTime: '2026-03-10T06:00:00Z'
      message: 'CertRotation_KubeletClient_Degraded: secrets "kubelet-client" is forbidden: exceeded quota'
      status: 'True'
      type: Degraded
kind: List
metadata: {}
