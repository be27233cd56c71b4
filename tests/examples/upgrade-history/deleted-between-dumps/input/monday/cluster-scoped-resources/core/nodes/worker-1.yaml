apiVersion: v1
kind: Node
metadata: {name: worker-1, resourceVersion: "40"}
status:
  conditions:
  - {type: Ready, status: "False", lastTransitionTime: "2025-09-01T10:00:00Z", lastHeartbeatTime: "2025-09-01T12:00:00Z"}
