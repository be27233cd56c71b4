apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata: {name: e1, namespace: openshift-cluster-version}
  reason: RetrievePayloadFailed
  message: 'Retrieving payload failed version="4.18.5" image="registry.example.test/release@sha256:342e31382e35" failure=The update cannot be verified: unable to verify sha256:aa against keyrings: k'
  count: 6
  firstTimestamp: '2025-03-04T10:00:00Z'
  lastTimestamp: '2025-03-04T10:15:00Z'
