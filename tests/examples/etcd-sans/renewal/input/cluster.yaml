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
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkhTUUJ4aGZDdkhnczNCaU1GbjROVld1CmxVNnN5WTNOc1ZFUHFaS2Z3K1pESVFaOGg5SUtkdGdFdGxWUEZzQUFhKzRGSWg3VTFHUnhCVFdUSENoRVRhK2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURTQUF3UlFJZ0RDR2xDLzRtVkRUcXNIZkFiWkRBCnNkSjR6S0U3S0k0SVFJOGUvVE16OTJFQ0lRQ3ZWSXR0ak4xK00vNVpsWElXbjdGa3QxQ1hQa01aL3dESk1GSVYKaTlNTXpBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m1
    namespace: openshift-etcd
    uid: uid-etcd-peer-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkl4UlhCSWZoMVJ2TEwrUW9yOXVMZExaCkRCUGU3UUFLMmZZUDhqcDFKQjdoaDN6V2YyOGIrNCtOa2lucFkwZkNYRUZYNm50SGx3a3R5ZHc1MGxsOWVHU2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTQUF3UlFJZ0hLazFGQmx3L21ETXpxVnBmam4rCis2TVdWRTBqTytxMjNZYVhrOVhkcEU4Q0lRQ1RxMGpIbWtyWVp2S0F1K1ZaLzgxMHp6czR5UmNzajk4WEc4Zk0Ka3JnZmt3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m2
    namespace: openshift-etcd
    uid: uid-etcd-peer-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQk00cFZVbHRpL2xGT1VTTjk5TUpiVEU5CkpOK1FuVDNkbzljN1IwdFIxZ3M0U1ZqUUY2Vm5JK243T3lLa3VBZTJTbzdJUEZUOGpvZG80ZDV3dnFZcloxeWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFNOTRyTldMZGkwZERKcUpUVVJBCnMyL2g4NXJjWU9STE50T043SE90ZXNZb0FpQTZQRDdodDUxZi8zVFdzYjZpeUhNV2luV1h0VG9jZEVqVDdRalkKbmJoQlJnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m0
    namespace: openshift-etcd
    uid: uid-etcd-serving-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQk9iSDlOQmZIeitzVzk1bXJ1dGh2N00yCkJOK2RzYzFkRXp4cWsyNkZjZXBxRDFqblhPNGRGekowVGFnRGhqSnEyeEFlOW1Vb2ltUHJDZnkzdm9zaHErS2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFNNzRYamFJdElMUFRmd0RPUzRzClRLR2Y4aDBxaUdOYVV0bTRoZTdpUEUwYUFpRUF3TEVLVTk1NmxIUEMrcnN6Rk5lNkNSdk82QVNSTHJ1dGtxT2kKTWZmSWxHdz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTFNRFV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkNodTc5dnFCd2RHSUN6STFOL3FxdldjCnVYZ2dkb0RuUWNoK2dLK2ZZcktBY1I4MEpHOE9yNjZDckZyU0JLVUl5bHB3NjJaSVhmcVZKZUNrY0R4ZVNTQ2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFPYkJ3SG9XcU9MWisxbG9BNXpDClhiUVQ1eXNPSmNsTDc2cG03SkpMalppYkFpRUFwZ2NZb1RWK0FEK0lYZ01CakVzckZlM2pXV3h0WHRBcjF1ZjMKSTdXL0d0TT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQk56R28yUE8rRGc2UURVRTEwNW5Mc2NXCllkOWJHSDY0SkthbE00Sjg1WnhDM3BQNnBhMW1HYUUrbnEvemhqd0NNR0hSdlc5eGxiZUZzZ1czYW9yVnlzK2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFJbHphWWtwUFZoTG1BUDljYStQCk1Pb1RZdjZKaURQbGR4cHBNZlV2TDd5YkFpQWE4cjNQUzJwWTNDaCtLQi9lVVNScTZ6MVhLWmg5cVRLZS8vV2EKcVhaRjlBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: etcd-all-bundles
    namespace: openshift-etcd
  data:
    server-ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBLjCB1KADAgECAgEBMAoGCCqGSM49BAMCMBYxFDASBgNVBAMMC2V0Y2Qtc2ln
      bmVyMB4XDTI0MDEwMTAwMDAwMFoXDTM1MDEwMTAwMDAwMFowFjEUMBIGA1UEAwwL
      ZXRjZC1zaWduZXIwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAAR48FHA/FGI87Lp
      3UWyH4audkFOBuqbxlKQDhtZKUyXtDMQZlSbCMsKKst8RrOAXKVE+fjwlAtGtlNZ
      jngvA7EKoxMwETAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0kAMEYCIQDz
      P+E0sTF8bFf9S3xqGvO15rD21lk/S2DxtEaYDRetDwIhAPvklDoV0xrQFEMlbXas
      R6dK8+XqUbGAFxrxWC+qMNVP
      -----END CERTIFICATE-----
    metrics-ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBLjCB1KADAgECAgEBMAoGCCqGSM49BAMCMBYxFDASBgNVBAMMC2V0Y2Qtc2ln
      bmVyMB4XDTI0MDEwMTAwMDAwMFoXDTM1MDEwMTAwMDAwMFowFjEUMBIGA1UEAwwL
      ZXRjZC1zaWduZXIwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAAR48FHA/FGI87Lp
      3UWyH4audkFOBuqbxlKQDhtZKUyXtDMQZlSbCMsKKst8RrOAXKVE+fjwlAtGtlNZ
      jngvA7EKoxMwETAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0kAMEYCIQDz
      P+E0sTF8bFf9S3xqGvO15rD21lk/S2DxtEaYDRetDwIhAPvklDoV0xrQFEMlbXas
      R6dK8+XqUbGAFxrxWC+qMNVP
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
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-client
    namespace: openshift-etcd
    uid: uid-etcd-client
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJLekNCMGFBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTFNRFV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkV5Y21LNXJkSGhCWnp5VFEzd2o2UjQyCm8zT3U4TE8rcVdkQU5UY01Cem5nUjJ4MnlCbWZxcE9HckdMQWF0c0dsbkdFazhzcncvRDZyL0JSUXJpVE9TcWoKRnpBVk1CTUdBMVVkSlFRTU1Bb0dDQ3NHQVFVRkJ3TUNNQW9HQ0NxR1NNNDlCQU1DQTBrQU1FWUNJUURGZjhpRwpaNEpYbGNpd1Y4RnZkZUpNREp6cTZWSDR6RzMrRzB4dzFpWTRrZ0loQUlSV3NTY1VreFVCZjlwWVJPeDdXdy92CkkwSHFVNEtxUVdOcUFIMTBYRWR4Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
