apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status:
  history:
    - {state: Partial, version: 4.18.2, startedTime: "2026-03-01T11:30:00Z"}
    - {state: Completed, version: 4.18.1}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: console}
status:
  conditions:
    - {type: Available, status: "False", lastTransitionTime: "2026-03-01T12:00:00Z", message: it restarts}
    - {type: Progressing, status: "True", lastTransitionTime: "2026-03-01T12:01:00Z"}
