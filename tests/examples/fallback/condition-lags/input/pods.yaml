apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T10:03:00Z'
    labels: {revision: '7'}
    name: kube-apiserver-sno
    namespace: openshift-kube-apiserver
  spec: {nodeName: sno}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T10:03:00Z', status: 'True', type: Ready}
    phase: Running
kind: List
