apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: dns-default, namespace: openshift-dns}
  spec:
    selector:
      matchLabels: {app: dns-default}
    template:
      metadata:
        labels: {app: dns-default}
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1}
