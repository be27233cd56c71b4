apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: authentication}
  status:
    conditions:
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Available, status: 'False', lastTransitionTime: '2025-11-04T11:21:00Z', reason: WellKnown_NotReady, message: 'need at least 3 kube-apiservers, got 2'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: console}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T11:40:00Z', reason: RouteHealth_FailedGet, message: 'the certificate has expired'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: dns}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Progressing, status: 'True', lastTransitionTime: '2025-11-04T11:21:00Z', reason: DNSReportsProgressingIsTrue, message: 'Have 3 available DNS pods, want 4.'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: machine-config}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-11-04T11:35:00Z', reason: RequiredPoolsFailed, message: 'required MachineConfigPool master is not ready'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: network}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2025-09-01T08:30:00Z'}
    - {type: Progressing, status: 'True', lastTransitionTime: '2025-11-04T11:21:00Z', reason: Deploying, message: 'DaemonSet multus is not available (awaiting 1 nodes)'}
