apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: worker-0, creationTimestamp: '2026-02-08T12:00:00Z'}
  spec:
    taints:
    - {key: node.kubernetes.io/disk-pressure, effect: NoSchedule}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    - {type: DiskPressure, status: 'True', lastTransitionTime: '2026-03-10T10:50:00Z', reason: KubeletHasDiskPressure, message: kubelet
        has disk pressure}
- apiVersion: v1
  kind: Node
  metadata: {name: worker-1, creationTimestamp: '2026-02-08T12:00:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
