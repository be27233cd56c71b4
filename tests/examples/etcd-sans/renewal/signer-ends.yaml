apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m0
    namespace: openshift-etcd
    uid: uid-etcd-peer-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJUekNCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTFNRFl4TURBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkljMHZLU1ZNWG5jTTlzeGlrNnFRRmxQCnlldDJ0UU9GMTZ2T1cvNkE4RnpsYTAxcTJGWlgwK212Y21uUzNzS2d4aFAyZGtZUW5ValhrVThaRm5xSVBHK2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURSd0F3UkFJZ1NxVXZrcmdkRjBHUDFnaG84b3BzCjJmZDJXeHByNXYwOHJyb2t0TGI3anM4Q0lFdjR0Q3pkNDViUTNYdU13QUJnNUZ1QXlJL0Fsb0cxV01TanpkdkkKTUhncgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m1
    namespace: openshift-etcd
    uid: uid-etcd-peer-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTFNRFl4TURBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkFZaEpicjVwNnFzUXNtcWlNVGtFVWhrCnVienlzT2pLR21VYXZWVUkvMVZPZmczU1I2SjVURHQxVTFNMlhaMjRwM3VvanNuRHBDVUVVZDh4Vk5VKzFMS2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFLN3pXZG5NVDNMVDRKMmxSR0h1CjZJT01lSTN6RTlzQnRpOHY3SDNUaEdCRkFpRUFnN0Z4YnBFRWd4T2FlQ28veGd2SHAxSzlOWXpaNlhKd3dZYk4KNzRCUVZ1Zz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m2
    namespace: openshift-etcd
    uid: uid-etcd-peer-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTFNRFl4TURBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkxTSW1oY3djRlIrUFo3U0xhZ2JFd1M5CnRwN1RjWTdCVlBoLzhlZEt6Y1NTaUNMMUUwYksyeWczQWxjZ3c0b002c2xGR3U5WHRCSnBwdkVqRHE2bDJFK2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURTQUF3UlFJZ2RNa2hzdjRORG1PMy9uTUlkbTJTCndSUjBsQ0VuNElaQU1NTDFVaE15THpJQ0lRRFo5a2ttaXV4WFRSdkw0TmdMNEQxK2dIY3paQWVzeGc3ZFlvN3AKTWYrMzRBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m0
    namespace: openshift-etcd
    uid: uid-etcd-serving-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTFNRFl4TURBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkVaMG5XVW9PVVJBa2RraElXMDNqN3JiCmxRemV3N1NxNlFZcGo2MXZlaTZuUkFRcEFwKzRaRkxQUUVJVnNrdmx1a0c2cDhIaG8zQm1ZRElaU2NKSGRqZWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFOK09SZTFjaEhvZm4zdXpUTkpPClU5V0RYdGcvdUdHckpnZHQ2RU9vR2xldkFpQkNoOXVmQ2djZzR4dkRaalJEdkFHVlRhSWZ3UEhLRWQycEppbEEKNDhBR0tnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTFNRFl4TURBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQk5zUHF6SFI3d3BITERncS9OL1VkY085Clhzd05nYUFqVkthejRzTTc0LzJXT3JZckw5Y0dpNDNMSTR2VEZhQ1c2KzNobEVkUkZaOXo4RXRYcG9wWVlUS2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFLcXgrTkxBd1hlSDRwVW9UcGxXClBtMkd5VEdkbjc4Q2p4cHNKTjdOVXN3WkFpQUFqSHIvVllYUnBwU29WU2ZCSHQ0Zm9LWm9FTEl3dklrdjFvNHYKanorQXNnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTFNRFl4TURBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkViTjl0K0FyTVhKcWcwczlIOTlGZmlTCkxWcjYxMEFsZHp0UWFHTkIwa0tKa1FSYkF2RUlLdk9DUkRUTTI4WUhKRnorT2J4dklrQVVTcCtka3JEaENqU2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFNV2pNUHlkblhzeHE0Sll1R1NpCjF2YTZBR0FtRmpYd3YweS83WDBEMXZyckFpQlpWYlhDQWw5Ynl4d1pxSU43ekQwNXBkOTJVVWFBL3pPaGlRSnkKbVVibHh3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: etcd-all-bundles
    namespace: openshift-etcd
  data:
    server-ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBLTCB1KADAgECAgEBMAoGCCqGSM49BAMCMBYxFDASBgNVBAMMC2V0Y2Qtc2ln
      bmVyMB4XDTI0MDEwMTAwMDAwMFoXDTI1MDYxMDAwMDAwMFowFjEUMBIGA1UEAwwL
      ZXRjZC1zaWduZXIwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATTc9+SoKtd7EyJ
      yHporkctt9OEtVT27tnrBsGIDRmxn8LciVtgir+FZX9ug3pltOAaaNlnwWtGULa5
      83Cd/Bc4oxMwETAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIAf0
      PmrmgXrgRAaDhnnR5yjLJPBKIwKMpNrTA/TMmmhNAiEA6IPBsBtvtlReXwunxa1D
      NU9KdQ/0wY0HTQaAyldccAQ=
      -----END CERTIFICATE-----
    metrics-ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBLTCB1KADAgECAgEBMAoGCCqGSM49BAMCMBYxFDASBgNVBAMMC2V0Y2Qtc2ln
      bmVyMB4XDTI0MDEwMTAwMDAwMFoXDTI1MDYxMDAwMDAwMFowFjEUMBIGA1UEAwwL
      ZXRjZC1zaWduZXIwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATTc9+SoKtd7EyJ
      yHporkctt9OEtVT27tnrBsGIDRmxn8LciVtgir+FZX9ug3pltOAaaNlnwWtGULa5
      83Cd/Bc4oxMwETAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIAf0
      PmrmgXrgRAaDhnnR5yjLJPBKIwKMpNrTA/TMmmhNAiEA6IPBsBtvtlReXwunxa1D
      NU9KdQ/0wY0HTQaAyldccAQ=
      -----END CERTIFICATE-----
- apiVersion: v1
  kind: Node
  metadata:
    name: m0
  status:
    addresses:
    - type: InternalIP
      address: 10.0.0.10
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Node
  metadata:
    name: m1
  status:
    addresses:
    - type: InternalIP
      address: 10.0.0.11
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Node
  metadata:
    name: m2
  status:
    addresses:
    - type: InternalIP
      address: 10.0.0.12
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m0
    namespace: openshift-etcd
  spec:
    nodeName: m0
    containers:
    - name: etcdctl
    - name: etcd
  status:
    hostIP: 10.0.0.10
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m1
    namespace: openshift-etcd
  spec:
    nodeName: m1
    containers:
    - name: etcdctl
    - name: etcd
  status:
    hostIP: 10.0.0.11
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-m2
    namespace: openshift-etcd
  spec:
    nodeName: m2
    containers:
    - name: etcdctl
    - name: etcd
  status:
    hostIP: 10.0.0.12
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata:
    name: cluster
  spec:
    managementState: Managed
  status:
    latestAvailableRevision: 3
    nodeStatuses:
    - nodeName: m0
      currentRevision: 3
    - nodeName: m1
      currentRevision: 3
    - nodeName: m2
      currentRevision: 3
    conditions: []
- apiVersion: config.openshift.io/v1
  kind: ClusterVersion
  metadata:
    name: version
  status:
    history:
    - state: Completed
      version: 4.18.1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: etcd-operator
    namespace: openshift-etcd-operator
  spec:
    replicas: 1
  status:
    readyReplicas: 1
