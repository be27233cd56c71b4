apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: dns-operator-6c9f-a1b
    namespace: openshift-dns-operator
    creationTimestamp: '2026-02-08T12:00:00Z'
    labels: {app: dns-operator, pod-template-hash: 6c9f}
    ownerReferences:
    - {kind: ReplicaSet, name: dns-operator-6c9f}
  spec:
    containers:
    - {name: dns-operator}
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    containerStatuses:
    - name: dns-operator
      ready: true
      state:
        running: {startedAt: '2026-02-08T12:00:00Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-0
    namespace: openshift-monitoring
    creationTimestamp: '2026-03-10T11:10:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-exporter}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-1
    namespace: openshift-monitoring
    creationTimestamp: '2026-03-10T11:22:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-exporter}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-2
    namespace: openshift-monitoring
    creationTimestamp: '2026-03-10T11:34:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-exporter}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-3
    namespace: openshift-monitoring
    creationTimestamp: '2026-03-10T11:46:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-exporter}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-4
    namespace: openshift-monitoring
    creationTimestamp: '2026-03-10T11:58:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-exporter}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-0
    namespace: openshift-dns
    creationTimestamp: '2026-03-10T11:10:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-resolver}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-1
    namespace: openshift-dns
    creationTimestamp: '2026-03-10T11:22:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-resolver}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-2
    namespace: openshift-dns
    creationTimestamp: '2026-03-10T11:34:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-resolver}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-3
    namespace: openshift-dns
    creationTimestamp: '2026-03-10T11:46:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-resolver}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-4
    namespace: openshift-dns
    creationTimestamp: '2026-03-10T11:58:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-resolver}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-ca-0
    namespace: openshift-image-registry
    creationTimestamp: '2026-03-10T11:10:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-ca}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-ca-1
    namespace: openshift-image-registry
    creationTimestamp: '2026-03-10T11:22:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-ca}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-ca-2
    namespace: openshift-image-registry
    creationTimestamp: '2026-03-10T11:34:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-ca}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-ca-3
    namespace: openshift-image-registry
    creationTimestamp: '2026-03-10T11:46:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-ca}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-ca-4
    namespace: openshift-image-registry
    creationTimestamp: '2026-03-10T11:58:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: node-ca}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: network-metrics-0
    namespace: openshift-multus
    creationTimestamp: '2026-03-10T11:10:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: network-metrics}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: network-metrics-1
    namespace: openshift-multus
    creationTimestamp: '2026-03-10T11:22:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: network-metrics}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: network-metrics-2
    namespace: openshift-multus
    creationTimestamp: '2026-03-10T11:34:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: network-metrics}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: network-metrics-3
    namespace: openshift-multus
    creationTimestamp: '2026-03-10T11:46:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: network-metrics}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: network-metrics-4
    namespace: openshift-multus
    creationTimestamp: '2026-03-10T11:58:00Z'
    ownerReferences:
    - {kind: DaemonSet, name: network-metrics}
  spec: {nodeName: worker-0}
  status: {phase: Failed, reason: Evicted, message: 'The node had condition: [DiskPressure].'}
