apiVersion: v1
kind: List
items:
- apiVersion: operator.openshift.io/v1
  kind: KubeAPIServer
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 3, targetRevision: 5}
    - {nodeName: m1, currentRevision: 3}
    - {nodeName: m2, currentRevision: 3}
    latestAvailableRevision: 5
    conditions:
    - {type: NodeControllerDegraded, status: 'True', message: 'The master nodes not ready: node "m0" not ready since 2025-03-04 09:00:00 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node
        status.)', lastTransitionTime: '2025-03-04T09:00:00Z'}
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 3, targetRevision: 5}
    - {nodeName: m1, currentRevision: 3}
    - {nodeName: m2, currentRevision: 3}
    latestAvailableRevision: 5
    conditions:
    - {type: NodeControllerDegraded, status: 'True', message: 'The master nodes not ready: node "m0" not ready since 2025-03-04 09:00:00 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node
        status.)', lastTransitionTime: '2025-03-04T09:00:00Z'}
- apiVersion: operator.openshift.io/v1
  kind: KubeControllerManager
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 5}
    - {nodeName: m1, currentRevision: 5}
    - {nodeName: m2, currentRevision: 5}
    latestAvailableRevision: 5
    conditions:
    - {type: NodeControllerDegraded, status: 'True', message: 'The master nodes not ready: node "m0" not ready since 2025-03-04 09:00:00 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node
        status.)', lastTransitionTime: '2025-03-04T09:00:00Z'}
- apiVersion: operator.openshift.io/v1
  kind: KubeScheduler
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    nodeStatuses:
    - {nodeName: m0, currentRevision: 5}
    - {nodeName: m1, currentRevision: 5}
    - {nodeName: m2, currentRevision: 5}
    latestAvailableRevision: 5
    conditions:
    - {type: NodeControllerDegraded, status: 'True', message: 'The master nodes not ready: node "m0" not ready since 2025-03-04 09:00:00 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node
        status.)', lastTransitionTime: '2025-03-04T09:00:00Z'}
