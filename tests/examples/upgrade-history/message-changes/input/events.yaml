apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Event
  metadata:
    name: e1
    namespace: default
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Available set to True ("")'
  count: 1
  firstTimestamp: '2025-03-04T10:00:00Z'
  lastTimestamp: '2025-03-04T10:00:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: e2
    namespace: default
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Degraded changed from False to True ("EtcdDegraded: member a is down")'
  count: 1
  firstTimestamp: '2025-03-04T10:10:00Z'
  lastTimestamp: '2025-03-04T10:10:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: e3
    namespace: default
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Degraded message changed from "EtcdDegraded: member a is down" to "EtcdDegraded: member b is down"'
  count: 1
  firstTimestamp: '2025-03-04T10:30:00Z'
  lastTimestamp: '2025-03-04T10:30:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: e4
    namespace: default
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Degraded message changed from "EtcdDegraded: member b is down" to "EtcdDegraded: retry 1 of the health check failed, retry 2 of the health check failed,
    retry 3 of the health check failed, retry 4 of the health check failed, retry 5 of the health check failed, retry 6 of the health check failed, retry 7 of the health check failed, retry 8 of the health
    check failed, retry 9 of the health check failed, retry 10 of the health check failed, retry 11 of the health check failed, retry 12 of the health check failed, retry 13 of the health check failed,
    retry 14 of the health check failed, retry 15 of the health check failed: the disk is full"'
  count: 1
  firstTimestamp: '2025-03-04T10:45:00Z'
  lastTimestamp: '2025-03-04T10:45:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: e5
    namespace: default
  reason: OperatorStatusChanged
  message: 'Status for clusteroperator/etcd changed: Degraded changed from True to False ("All is well")'
  count: 1
  firstTimestamp: '2025-03-04T11:00:00Z'
  lastTimestamp: '2025-03-04T11:00:00Z'
