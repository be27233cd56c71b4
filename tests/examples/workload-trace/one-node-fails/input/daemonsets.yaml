apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: csi-node, namespace: kube-system}
  spec:
    selector:
      matchLabels: {app: csi-node}
    template:
      metadata:
        labels: {app: csi-node}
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
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: node-exporter, namespace: kube-system}
  spec:
    selector:
      matchLabels: {app: node-exporter}
    template:
      metadata:
        labels: {app: node-exporter}
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1}
