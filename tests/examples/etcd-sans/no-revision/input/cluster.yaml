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
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkg4U2U2cUtmVzFzK0VodU5YTmY2K21JCm45bUxMWWRDUW5UYUtic1FvcW1YYThGcGNpK1daZjZHMEM0eUNqZUZvc2VDS1BxanJHQkhIWmFUUjFTci8wT2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURTQUF3UlFJZ2FiT1Z6eVpTRWtpNEJVSVE3Y1RFClFqbkczREU2bE5zR2h4Qkg3MmY1K2cwQ0lRQ21QL3MwOE93eEhCTDg1azA4ZThpSWJOL1FuQnpGRVJMRUhkTGwKYTRKeEhnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m1
    namespace: openshift-etcd
    uid: uid-etcd-peer-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkxvM1FMU25leVdJZjBMakpnL0MzVkxuClF5b05MM2M5Ry9xZGx5ZERNWUppRSsrdm9QV01Wc3JaMU5wUFAzNGxXR083L1kxaGsrNFNoeXNuV0N5STVLbWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFKNFh3OHJLMGFtbUpRMFNVbGszCllTWTlaNXFhcHptczF4RmlhQXUyNWFFZUFpRUFyU2JTcUdQcC8wTGEzMDA0UkRQaG02WlgyNS8yZllzdFNSMHAKNmtHbHZqcz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m2
    namespace: openshift-etcd
    uid: uid-etcd-peer-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkFnbDlNeWd6ejhuUnE5ZGhjNU5zOVhLCjF3ZzRGNlVZZzJvbEFZNWhSd2llaUhxSVc1V1FwNVN0TVVHbjJqcHpEbGlmTG5oR0VNVWRUYjhVWUcrQ3NWU2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFJbGdRb0ZpSVFiQlBqUU1DTUVSCjlrMjVJN1lrMVpYbHFkSG9hb2xxdTdtMUFpQTZrUlZNT0tETGdhNi9tOXpQOThBSzEra01mZmYxOXg0SldZMWsKWG5vR3p3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m0
    namespace: openshift-etcd
    uid: uid-etcd-serving-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkZISVREdUFRNnpUdmxsUXp1RWdtYmJuCi9BNTdkN1ZKRFBzTHJ6SHA4Z2tVeFlWbkNMQW02Snl4T0J1eDJYS01adGRqcWl0bnZUUGJaWFdnTmVBQlFMU2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURTQUF3UlFJZ1NGOEJFWVFaeWk3TG85SmJiaWQ5CndPaFZMWkJwdk9GWC9pWmNpS3VXVFBjQ0lRQ0E3b3R0eGtDY2t0dzNlemsyVGdyamtKVWo2a2tBZUlzSS9MQjQKMEJkNTJ3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkJic3lCM0tIcjI3dS9QdktKSlgrRXdhCkJGeVRmVUduQlZ1bXpzM3ZDZEk1bGpMUUVLTWNaMGM1Q2dtcnN5T3ZiR2ZMcDZhd2ZvakR0SHlnSHVnem1zMmoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFPNG5ITVpHYTFpY0pYZ3Y3aEFGCkIyalI2UUI2ME5FTXp3UzJ6dUNkYUVJckFpRUFyUnJXczZFYUdNRmZoSFpqSGZLZnZFbFA4UCt6ZytQNzNOdmgKTVpHNFhEMD0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkJEZFl1SlNNaUZxRjkyS0NxZWZQUkRRCmgrTFdPUVNQNnFiQnFHTzJNSmtTWElSOTF5V0dWbVB5d0lKOFRRc1U1aUlxRyt2R1NBQUNJb3VNNFhTZGRkZWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFQdGJpT01HUkhzQ3pKZmZ1TlRTCjRwVnRaaGFGRlZSYXZzTDVldkNxVHhiakFpQVp2K09GRHBDZmdOZ1pyY0sydjB3KzduS3RzdGg4bVlkaHNlVHUKNWJ2RXpBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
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
    latestAvailableRevision: 3
    nodeStatuses:
    - nodeName: m0
      currentRevision: 3
    - nodeName: m1
      currentRevision: 3
    - nodeName: m2
      currentRevision: 3
    conditions:
    - type: EtcdMembersDegraded
      status: 'True'
      lastTransitionTime: '2025-06-01T11:40:00Z'
      message: 2 of 3 members are available, m2 is unhealthy
    - type: RevisionControllerDegraded
      status: 'True'
      lastTransitionTime: '2025-06-01T11:40:00Z'
      message: etcd cluster has quorum of 2 and 2 healthy members which is not fault tolerant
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
    name: etcd-all-certs-3
    namespace: openshift-etcd
    uid: uid-etcd-all-certs-3
    resourceVersion: '7'
  data:
    etcd-peer-m2.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkNiWDdSMDBxWllEeU9VQjdkZldYLzB2CjRtSmRmSDM2REtaVEZPL2hTRENzYWx1cHBPY0llTDBKUjJxbk5NT1FNclJ6eEY4ZjJqb0pzUEFTTDUvOEFxcWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFjd0NnWUlLb1pJemowRUF3SURTQUF3UlFJaEFPR0MyZitxVzhIeVhsK05QVGNKClNObW9icENwekVabmhqY3FiM3pMVUlxcUFpQWJBUFhIa29qVUJJWnNCbGpCaFB2Qnp0bHlLRytYZnJsb29ObXcKeWp4cjlRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
