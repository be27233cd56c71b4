apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-controller-manager-cp-1
    namespace: kube-system
  status:
    containerStatuses:
    - name: kube-controller-manager
      state:
        running:
          startedAt: '2025-10-21T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-scheduler-cp-1
    namespace: kube-system
  status:
    containerStatuses:
    - name: kube-scheduler
      state:
        running:
          startedAt: '2025-10-21T12:00:00Z'
kind: List
metadata: {}
