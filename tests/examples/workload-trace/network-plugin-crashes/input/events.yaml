apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: log-agent-bad.networknotready, namespace: kube-system}
  involvedObject: {kind: Pod, name: log-agent-bad, namespace: kube-system}
  type: Warning
  reason: NetworkNotReady
  message: 'network is not ready: container runtime network not ready: NetworkReady=false'
  lastTimestamp: '2026-03-10T11:59:00Z'
