apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: worker-0, creationTimestamp: '2026-02-08T12:00:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: KubeletNotReady, message: 'container
        runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error:
        no CNI configuration file in /etc/cni/net.d/'}
- apiVersion: v1
  kind: Node
  metadata: {name: worker-1, creationTimestamp: '2026-02-08T12:00:00Z'}
  status:
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
