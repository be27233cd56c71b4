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
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVVENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkxreHhvZS8vTXc3V3dYSnZDbE9TelE3CjBERzBCWkxIQ2FFcFY4Mno2VWJlYi9iV2ZlR3pZMzArM2dpditTU2tsZC9lY1B5VW5CbTd6Q0taeE9RVDh3ZWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURTUUF3UmdJaEFQYmoxKzZoekY3TEE3VkpLYnpUCndDY0ZPclBiaHcwa2RhNFJ6WExLQWR4VUFpRUEvV1VBMVgyOFN1dHZGcFNvMzBXa1VyeEJ1VnVuQVJVQmFVcU0KS0N3RU5OVT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m1
    namespace: openshift-etcd
    uid: uid-etcd-peer-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQk02b1NSWHN2WkNuWlYxR01wQWREU2VwCkd6Y3d5NTNaUmcxc0lPSnkxTzBlOGo3aEhtb1ZQTWgweUdmUkR0SGJ3VXJsaHpYU0VqVk9rMjJET29qenh4ZWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTQUF3UlFJZ0ZMK1VMbm5CV3l0MjY0ZTVQdVVyClJUeWNkR3VvcU9OZEMybWtqZHRzSnc4Q0lRRG5qcHRwbjZ5UjNaWVgrWS95Z2t6ZU9CdTJGMzVVNElmdGVXZWkKblFKMThBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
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
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJUekNCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkc3dElscEZhMXFFaENFRTh6cG5OTmJTCnM2Y2hKNVQ4WHh3NUpnVkYyNHhGRnpNdGJpQzl1U29hbkNaU1JxdkJZWG1qck5PUjNIYmNLMkduUnV6RnNBbWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFvd0NnWUlLb1pJemowRUF3SURSd0F3UkFJZ0p6bGZjNXZjVkttR3pVZnd0UkVJCjlDdWkyMzcxQkh6eTcyZmVjRUIrdGdFQ0lCRThNMmwzWUZhQktMZ0JGSDNOTVN2RkVaa1NvWmc2WFpzYW9zSVkKbm14MwotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkpHMWpkYnBKcnBFL2FkY1NHc1M2TGtRCmJvQUgrWU5WL0VhZmNxcmpvVkdEVDFhL2czOHlWQnhMVUhienpKcWNBT3R6d2VUK095VjliYjJBbVlEYll2dWoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUFzd0NnWUlLb1pJemowRUF3SURTQUF3UlFJZ0tGS1FXb2ZqSkxCTWNFYXhIUDNECmFGR1p5aDdMNVE2OVFNbE04RGlCYjFBQ0lRQ0NkQ3JEQ2xYdmlDYUZHSHlMcFdxanBZME9HQ0FTdktHdVIya0UKMnJQNXNnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJVRENCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkpWL2g0dEpSaUxwMVVRZWVDRlUxWXA3Clpya1lLeDhxSGRuZ1ZjYjIxaEtrNjE0VEZJMkV2SnBYVTFNT0Iwak95c01HdEQzMWppM3dxWlppZlNLVDhKR2oKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURTQUF3UlFJZ0RkOEpkMWhncFRUWFFkQnB1RUhnCkhzb3VjQWh4ekIxbVNIQmdvN0VuL1NrQ0lRRGNQTlFza3JMZHoyeDl1elJCNEprYnJRQktXR2pheEdJZDhJcWkKUU4yNTJBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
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
    latestAvailableRevision: 4
    nodeStatuses:
    - nodeName: m0
      currentRevision: 3
      targetRevision: 4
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
    name: etcd-all-certs-3
    namespace: openshift-etcd
    uid: uid-etcd-all-certs-3
    resourceVersion: '7'
  data:
    etcd-peer-m2.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJUekNCOTZBREFnRUNBZ0VDTUFvR0NDcUdTTTQ5QkFNQ01CWXhGREFTQmdOVkJBTU1DMlYwWTJRdGMybG4KYm1WeU1CNFhEVEkwTURVd01UQXdNREF3TUZvWERUSTRNREV3TVRBd01EQXdNRm93RHpFTk1Bc0dBMVVFQXd3RQpaWFJqWkRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQk1kVkI5ZUV6YkVhR0pQYVI3c3JsMHF1ClRzaHdYRXgvSGJNOG9qek1zYmlTRVFNN040UmFaT0tnckptK0ZXNDVWMHE5U3BaZGlJblpnV21URG5VQlV1NmoKUFRBN01CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUJCZ2dyQmdFRkJRY0RBakFhQmdOVkhSRUVFekFSZ2dscwpiMk5oYkdodmMzU0hCQW9BQUF3d0NnWUlLb1pJemowRUF3SURSd0F3UkFJZ0dmampSZE1KZXN5TmxuVkNhdzZGCnhrOVhvM0RBRmJzcTFJajZuSTd1ejRVQ0lFN0lTbHFkK3NGandDbDBtNkJBczBDZUROSURDblJwT1FhMHd4YksKWmQ2KwotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
