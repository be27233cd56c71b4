apiVersion: config.openshift.io/v1
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: dns, resourceVersion: "20"}
  status:
    conditions:
    - {type: Available, status: "True", lastTransitionTime: "2025-09-01T08:20:00Z"}
    - {type: Degraded, status: "False", lastTransitionTime: "2025-09-01T08:20:00Z"}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: marketplace, resourceVersion: "20"}
  status:
    conditions:
    - {type: Available, status: "True", lastTransitionTime: "2025-09-01T08:20:00Z"}
    - {type: Degraded, status: "True", lastTransitionTime: "2025-09-01T10:00:00Z"}
kind: ClusterOperatorList
