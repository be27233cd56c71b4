apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-03-04T08:00:00Z'
    labels: {revision: '5'}
    name: kube-apiserver-sno
    namespace: openshift-kube-apiserver
  spec: {nodeName: sno}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T08:00:00Z', status: 'True', type: Ready}
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T09:00:00Z', name: installer-6-sno, namespace: openshift-kube-apiserver}
  spec: {nodeName: sno}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T09:00:00Z', status: 'False', type: Ready}
    containerStatuses:
    - name: installer
      ready: false
      restartCount: 0
      state:
        terminated: {exitCode: 1, finishedAt: '2025-03-04T09:00:00Z', message: no space left on device}
    phase: Failed
- apiVersion: v1
  kind: Pod
  metadata: {creationTimestamp: '2025-03-04T10:04:15Z', name: installer-6-retry-1-sno, namespace: openshift-kube-apiserver}
  spec: {nodeName: sno}
  status:
    conditions:
    - {lastTransitionTime: '2025-03-04T10:04:15Z', status: 'True', type: Ready}
    phase: Running
kind: List
