apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: probe-6c9f-a1b.unhealthy, namespace: shop}
  involvedObject: {kind: Pod, name: probe-6c9f-a1b, namespace: shop}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: HTTP probe failed with statuscode: 503'
  lastTimestamp: '2026-03-10T11:59:00Z'
- apiVersion: v1
  kind: Event
  metadata: {name: sandbox-6c9f-a1b.failedcreatepodsandbox, namespace: shop}
  involvedObject: {kind: Pod, name: sandbox-6c9f-a1b, namespace: shop}
  type: Warning
  reason: FailedCreatePodSandBox
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "4f2a": plugin
    type="bridge" failed (add): failed to allocate for range 0: no IP addresses available in range set: 10.244.1.2-10.244.1.254'
  lastTimestamp: '2026-03-10T11:59:00Z'
