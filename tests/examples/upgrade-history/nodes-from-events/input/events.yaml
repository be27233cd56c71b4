apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata:
    name: e6
    namespace: default
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Progressing changed from False to True ("rolling out")'
  count: 1
  firstTimestamp: '2025-03-04T10:02:00Z'
  lastTimestamp: '2025-03-04T10:02:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: e7
    namespace: default
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Progressing changed from True to False ("")'
  count: 1
  firstTimestamp: '2025-03-04T10:12:00Z'
  lastTimestamp: '2025-03-04T10:12:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: e8
    namespace: default
  reason: SetDesiredConfig
  message: Targeted node master-0 to config rendered-master-new
  count: 1
  firstTimestamp: '2025-03-04T10:40:00Z'
  lastTimestamp: '2025-03-04T10:40:00Z'
  involvedObject:
    kind: MachineConfigPool
    name: master
- apiVersion: v1
  kind: Event
  metadata:
    name: e9
    namespace: default
  reason: Cordon
  message: Cordoned node to apply update
  count: 1
  firstTimestamp: '2025-03-04T10:40:00Z'
  lastTimestamp: '2025-03-04T10:40:00Z'
  involvedObject:
    kind: Node
    name: master-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e10
    namespace: default
  reason: Drain
  message: Draining node to update config.
  count: 1
  firstTimestamp: '2025-03-04T10:40:00Z'
  lastTimestamp: '2025-03-04T10:40:00Z'
  involvedObject:
    kind: Node
    name: master-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e11
    namespace: default
  reason: OSUpdateStarted
  message: Upgrading OS
  count: 1
  firstTimestamp: '2025-03-04T10:45:00Z'
  lastTimestamp: '2025-03-04T10:45:00Z'
  involvedObject:
    kind: Node
    name: master-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e12
    namespace: default
  reason: Reboot
  message: Node will reboot into config rendered-master-new
  count: 1
  firstTimestamp: '2025-03-04T10:48:00Z'
  lastTimestamp: '2025-03-04T10:48:00Z'
  involvedObject:
    kind: Node
    name: master-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e13
    namespace: default
  reason: NodeNotReady
  message: 'Node master-0 status is now: NodeNotReady'
  count: 1
  firstTimestamp: '2025-03-04T10:49:00Z'
  lastTimestamp: '2025-03-04T10:49:00Z'
  involvedObject:
    kind: Node
    name: master-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e14
    namespace: default
  reason: NodeReady
  message: 'Node master-0 status is now: NodeReady'
  count: 1
  firstTimestamp: '2025-03-04T10:54:00Z'
  lastTimestamp: '2025-03-04T10:54:00Z'
  involvedObject:
    kind: Node
    name: master-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e15
    namespace: default
  reason: NodeDone
  message: Setting node master-0, currentConfig rendered-master-new to Done
  count: 1
  firstTimestamp: '2025-03-04T10:56:00Z'
  lastTimestamp: '2025-03-04T10:56:00Z'
  involvedObject:
    kind: Node
    name: master-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e16
    namespace: default
  reason: Uncordon
  message: Update completed for config rendered-master-new and node has been uncordoned
  count: 1
  firstTimestamp: '2025-03-04T10:56:00Z'
  lastTimestamp: '2025-03-04T10:56:00Z'
  involvedObject:
    kind: Node
    name: master-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e17
    namespace: default
  reason: Cordon
  message: Cordoned node to apply update
  count: 1
  firstTimestamp: '2025-03-04T10:41:00Z'
  lastTimestamp: '2025-03-04T10:41:00Z'
  involvedObject:
    kind: Node
    name: worker-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e18
    namespace: default
  reason: Drain
  message: Draining node to update config.
  count: 1
  firstTimestamp: '2025-03-04T10:41:00Z'
  lastTimestamp: '2025-03-04T10:41:00Z'
  involvedObject:
    kind: Node
    name: worker-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e19
    namespace: default
  reason: OSUpdateStarted
  message: Upgrading OS
  count: 1
  firstTimestamp: '2025-03-04T10:52:00Z'
  lastTimestamp: '2025-03-04T10:52:00Z'
  involvedObject:
    kind: Node
    name: worker-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e20
    namespace: default
  reason: Reboot
  message: Node will reboot into config rendered-worker-new
  count: 1
  firstTimestamp: '2025-03-04T10:55:00Z'
  lastTimestamp: '2025-03-04T10:55:00Z'
  involvedObject:
    kind: Node
    name: worker-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e21
    namespace: default
  reason: NodeNotReady
  message: 'Node worker-0 status is now: NodeNotReady'
  count: 1
  firstTimestamp: '2025-03-04T10:56:00Z'
  lastTimestamp: '2025-03-04T10:56:00Z'
  involvedObject:
    kind: Node
    name: worker-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e22
    namespace: default
  reason: NodeReady
  message: 'Node worker-0 status is now: NodeReady'
  count: 1
  firstTimestamp: '2025-03-04T11:02:00Z'
  lastTimestamp: '2025-03-04T11:02:00Z'
  involvedObject:
    kind: Node
    name: worker-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e23
    namespace: default
  reason: NodeDone
  message: Setting node worker-0, currentConfig rendered-worker-new to Done
  count: 1
  firstTimestamp: '2025-03-04T11:04:00Z'
  lastTimestamp: '2025-03-04T11:04:00Z'
  involvedObject:
    kind: Node
    name: worker-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e24
    namespace: default
  reason: Uncordon
  message: Update completed for config rendered-worker-new and node has been uncordoned
  count: 1
  firstTimestamp: '2025-03-04T11:04:00Z'
  lastTimestamp: '2025-03-04T11:04:00Z'
  involvedObject:
    kind: Node
    name: worker-0
- apiVersion: v1
  kind: Event
  metadata:
    name: e25
    namespace: default
  reason: Drain
  message: Draining node to update config.
  count: 1
  firstTimestamp: '2025-03-04T11:05:00Z'
  lastTimestamp: '2025-03-04T11:05:00Z'
  involvedObject:
    kind: Node
    name: worker-1
- apiVersion: v1
  kind: Event
  metadata:
    name: e26
    namespace: default
  reason: NodeNotReady
  message: 'Node worker-2 status is now: NodeNotReady'
  count: 1
  firstTimestamp: '2025-03-04T10:20:00Z'
  lastTimestamp: '2025-03-04T10:20:00Z'
  involvedObject:
    kind: Node
    name: worker-2
- apiVersion: v1
  kind: Event
  metadata:
    name: e27
    namespace: default
  reason: NodeReady
  message: 'Node worker-2 status is now: NodeReady'
  count: 1
  firstTimestamp: '2025-03-04T10:27:00Z'
  lastTimestamp: '2025-03-04T10:27:00Z'
  involvedObject:
    kind: Node
    name: worker-2
- apiVersion: v1
  kind: Event
  metadata:
    name: e28
    namespace: default
  reason: NodeNotReady
  message: Node is not ready
  count: 1
  firstTimestamp: '2025-03-04T10:20:00Z'
  lastTimestamp: '2025-03-04T10:20:00Z'
  involvedObject:
    kind: Pod
    name: web-1
- apiVersion: v1
  kind: Event
  metadata:
    name: e29
    namespace: default
  reason: NodeNotReady
  message: 'Node worker-3 status is now: NodeNotReady'
  count: 1
  firstTimestamp: '2025-03-04T11:40:00Z'
  lastTimestamp: '2025-03-04T11:40:00Z'
  involvedObject:
    kind: Node
    name: worker-3
- apiVersion: v1
  kind: Event
  metadata:
    name: e30
    namespace: default
  reason: RemovingNode
  message: 'Node worker-3 event: Removing Node worker-3 from Controller'
  count: 1
  firstTimestamp: '2025-03-04T11:42:00Z'
  lastTimestamp: '2025-03-04T11:42:00Z'
  involvedObject:
    kind: Node
    name: worker-3
