apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Namespace
  metadata: {name: team-a, deletionTimestamp: '2026-03-10T08:40:00Z'}
  status:
    conditions:
    - {type: NamespaceDeletionDiscoveryFailure, status: 'True', lastTransitionTime: '2026-03-10T08:40:00Z', reason: DiscoveryFailed,
      message: 'Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs: upload.example.com/v1:
        stale GroupVersion discovery: upload.example.com/v1'}
