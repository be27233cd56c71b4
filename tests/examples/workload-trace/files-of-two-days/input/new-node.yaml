apiVersion: v1
kind: Node
metadata:
  name: master-0
  creationTimestamp: "2026-03-09T12:00:00Z"
  labels: {node-role.kubernetes.io/control-plane: ""}
status:
  conditions:
    - {type: Ready, status: "True", lastTransitionTime: "2026-03-10T12:00:00Z"}
