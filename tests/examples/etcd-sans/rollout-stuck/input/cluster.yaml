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
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkh1b0k3Vm55RFpLM0l3NzFlT2s3MHI5ClNHZjB5OGcvaHVBT3RWWTFrZm94RUQ0WTFRRUtDYmYvem9tS3FvMm5mVXp3c2R4Wk1SUFBJL3JYSVR4cGJBS2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFQajFzc1o1aGVMQkNUODQxV2dICkhUazdXTTc2eEd4bkNqWkROS1o5dkswcUFpRUF3dGpmcUJVVE5rVXhwSUIxUnJjNDIzZ1VPZm5CanEzYU5GV2QKRk9NTDVicz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m1
    namespace: openshift-etcd
    uid: uid-etcd-peer-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQk9IQlI4QzBNNHF5VkZnSEk1VjZ3TFJrCmxHVUNEOC9DcmlvOHNkZURPN1dhWTAvVVNxUkpqRU1Dd3cvaHd6V0VkMXdNYU15ZjNjOXJyd2RRZVJJUERNT2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFLelhKV3BTQzVzdHFUZ1RZTFZiCnpWN0ttVkx5VlVsamx5VjdvZXhwNHAxL0FpRUF0ZDB2eVBRa2MwejdmTk43YjVzYlNsM3ZkZlN5U1FwVDJtdnoKRVh6bmZuVT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m2
    namespace: openshift-etcd
    uid: uid-etcd-peer-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkNiWDdSMDBxWllEeU9VQjdkZldYLzB2CjRtSmRmSDM2REtaVEZPL2hTRENzYWx1cHBPY0llTDBKUjJxbk5NT1FNclJ6eEY4ZjJqb0pzUEFTTDUvOEFxcWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFjd0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFPR0MyZitxVzhIeVhsK05QVGNKClNObW9icENwekVabmhqY3FiM3pMVUlxcUFpQWJBUFhIa29qVUJJWnNCbGpCaFB2Qnp0bHlLRytYZnJsb29ObXcKeWp4cjlRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m0
    namespace: openshift-etcd
    uid: uid-etcd-serving-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkFzT1BLeGlYZzNmMjZZTmpyWlcrUnpvCi9rYmd3YWhORWNMai9yZCsvTjZwZ1FmK21qZHQ1ZSttTGt3WjVPTDg0Y0hEU0FMQTNuZTdpMWZONVBnZDZyMmoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFQNjVVOS95enBMYWdoWWF6WDVJCkdDNU1KdDRlVWl6R2lFVHpjNVNoYlNKN0FpRUFqcEt0aVIrbmxVTk1BazhpdlNWNldFa3BQZjZaRG9OeUR4ZTAKb0w5akJ0az0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkZ6Z0FxdGxReXozYWRjck53ZE1nK3c4CjVuL3RsK1k0aUd6Mzg1NTJwNHd0cExrYTZpT0EyakNnUjhKK0RSTDlhZFEyZm16RUhYRnc0bE5WMUdkZUJkT2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFKNU56T0tTZGU2Z0hWdE52blVKClU5TkNnOXUxay9OdllDTTRJK1FjaUttS0FpRUF2Tk1HRlArOG5SY05XbnF6VHFVRzkvNm9USksyQU50RUlxS0QKejVubjBHUT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQklaaDVuaDE1L0ZSdk9OUkdWbCttOEN6Cm1zZHV3YUlROVVXZ0s4R1JMY2ZNdlZDQWlnY2RBUTYweGRVdHBmc3ExY3NBb1N5ekp1Q2hreVNOaW91Szc5R2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFJYS9sU3c5Yk9rUjdZOUNUSEJVCjRWMU9SZTU0R05DQ1RWRkFUVzhkQWExTkFpRUFzTTFaMUhEMGtEOHAyaFFiTjl6c1dyOGFrVmwrcTBybFN0bnMKT1paR1JCcz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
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
      status: 'False'
      lastTransitionTime: '2025-06-01T11:38:00Z'
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata:
    name: cluster
  spec:
    managementState: Managed
  status:
    latestAvailableRevision: 4
    nodeStatuses:
    - nodeName: m0
      currentRevision: 4
    - nodeName: m1
      currentRevision: 4
    - nodeName: m2
      currentRevision: 3
      targetRevision: 4
    conditions:
    - type: EtcdMembersDegraded
      status: 'True'
      lastTransitionTime: '2025-06-01T11:40:00Z'
      message: 2 of 3 members are available, m2 is unhealthy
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
