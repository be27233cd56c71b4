apiVersion: v1
items:
- apiVersion: v1
  involvedObject:
    kind: Node
    name: edge-2
  kind: Event
  lastTimestamp: '2026-03-10T11:45:36Z'
  message: 'Node certificates require attention - restart k3s on this node to trigger automatic rotation: kubelet/client-kubelet.crt: certificate CN=system:node:edge-2,O=system:nodes will expire within 120 days at 2026-03-30T12:00:00Z, kube-proxy/client-kube-proxy.crt: certificate CN=system:kube-proxy will expire within 120 days at 2026-03-30T12:00:00Z'
  metadata:
    name: a
    namespace: default
  reason: CertificateExpirationWarning
- apiVersion: v1
  involvedObject:
    kind: Node
    name: edge-3
  kind: Event
  lastTimestamp: '2026-03-10T11:31:12Z'
  message: 'Node certificates require attention - restart k3s on this node to trigger automatic rotation: kubelet/client-kubelet.crt: certificate CN=system:node:edge-3,O=system:nodes will expire within 120 days at 2026-03-30T12:00:00Z, kube-proxy/client-kube-proxy.crt: certificate CN=system:kube-proxy will expire within 120 days at 2026-03-30T12:00:00Z'
  metadata:
    name: b
    namespace: default
  reason: CertificateExpirationWarning
- apiVersion: v1
  involvedObject:
    kind: Node
    name: edge-3
  kind: Event
  lastTimestamp: '2026-03-10T11:45:36Z'
  message: Node and Certificate Authority certificates managed by k3s are OK
  metadata:
    name: c
    namespace: default
  reason: CertificateExpirationOK
kind: List
metadata: {}
