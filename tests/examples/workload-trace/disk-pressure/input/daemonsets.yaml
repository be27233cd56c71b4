apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: node-exporter, namespace: openshift-monitoring}
  spec:
    selector:
      matchLabels: {app: node-exporter}
    template:
      metadata:
        labels: {app: node-exporter}
  status: {desiredNumberScheduled: 1, currentNumberScheduled: 0, numberReady: 0}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: node-resolver, namespace: openshift-dns}
  spec:
    selector:
      matchLabels: {app: node-resolver}
    template:
      metadata:
        labels: {app: node-resolver}
  status: {desiredNumberScheduled: 1, currentNumberScheduled: 0, numberReady: 0}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: node-ca, namespace: openshift-image-registry}
  spec:
    selector:
      matchLabels: {app: node-ca}
    template:
      metadata:
        labels: {app: node-ca}
  status: {desiredNumberScheduled: 1, currentNumberScheduled: 0, numberReady: 0}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: network-metrics, namespace: openshift-multus}
  spec:
    selector:
      matchLabels: {app: network-metrics}
    template:
      metadata:
        labels: {app: network-metrics}
  status: {desiredNumberScheduled: 1, currentNumberScheduled: 0, numberReady: 0}
