apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: kube-flannel, namespace: kube-system}
  spec:
    selector:
      matchLabels: {app: kube-flannel}
    template:
      metadata:
        labels: {app: kube-flannel}
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: log-agent, namespace: kube-system}
  spec:
    selector:
      matchLabels: {app: log-agent}
    template:
      metadata:
        labels: {app: log-agent}
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1}
