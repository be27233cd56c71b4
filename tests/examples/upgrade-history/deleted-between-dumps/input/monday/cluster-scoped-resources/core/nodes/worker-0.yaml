apiVersion: v1
kind: Node
metadata: {name: worker-0, resourceVersion: "31"}
status:
  conditions:
  - {type: Ready, status: "True", lastTransitionTime: "2025-09-01T08:10:00Z", lastHeartbeatTime: "2025-09-01T12:00:00Z"}
