apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T09:00:00Z', name: installer-6-sno, namespace: openshift-kube-scheduler}
  spec: {nodeName: sno}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', status: 'False', type: Ready}
    phase: Succeeded
kind: List
