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
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZakNDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRm5HY0ttajJjZjhGUEp5CmFzVkZ1aVFNaFRzdHE3RHJlT1NuaE14Q1N4c2doaldyYkQ4YTlpdVVDWEFuMklmRy9tcXJ3ZjVONTFRWWFuV1MKZ3RnbXEzdWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkpBREJHCkFpRUF5L0hEclFHb0d2WHJLN3pUU2pzT3ZTUTNoYkl6V290YmlNdGlQbUovUFI0Q0lRQ090TExjVWVJSmhBOUQKOXZOTjFPMGVFUXNKV1FNWmRyaVU5K216M1JQcXZnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m1
    namespace: openshift-etcd
    uid: uid-etcd-peer-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZRENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCTWNuWE5BNUxMT3BhUmF6CnJ5d25QNDNwZ0c1T0VCeXIzTlA5YXBhVmtXMmFSb1U3QU1MRTJZekd0eWMzMlZJa2JrNjBBL2g3cy9pOFM2eE4KaGVFQXg2MmpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkhBREJFCkFpQlBGeFduSkh3N0RIQ0ZBY3VGT3pKakVxS3hRYy9yaG5zTVJucmFvOGlqVVFJZ2ZKWjNCcnJCa3h6SFlOS2gKejlCSGtCVlp4QTVaZi80V2RlK0hXeXV5UU5ZPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m2
    namespace: openshift-etcd
    uid: uid-etcd-peer-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZRENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQWhkRUpXR0poMFFkRDNWCitIMGxLdktuWGQyWFJFeDNRWDZ1Nm5ISXluRzdjaUtXaUZOTkRwdmJnRnRYYi9LSlpWd0NuVDE2VWlKdDBtRzYKQW9WcjVmT2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXlod1FLQUFBTQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkhBREJFCkFpQU1kd0gvcE1zaDJGUVNTVXhpdUVuN1kxY3JhM21aOGFnVm1LVmUzaTJVWUFJZ2I3MTBkdmtCb3FtazBBMzkKWG9kZG05M3RZQTVUMnh4OEFNTkR0SHF4VStzPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m0
    namespace: openshift-etcd
    uid: uid-etcd-serving-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZakNDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQmI3S2ZLNndTMUR2QmJqCjF1aEhrY0wvTmNaaC9MNUIwRFNMOXVRaVZVU2ZGbzZJbVUwTm42SHNTakRtRysrU3BnR01tRVRxYTdvNXdGU2IKeDdPQUUwV2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkpBREJHCkFpRUF0YUFMTUdxZGpVZ09nbXZid2hJYjhaZ2JqQ0FHU2Y3b2VHek5vUlVRWWkwQ0lRRFhnRE1qK21xZXk3Um0KQnl2Y255ZjVuRXI5YmR4V3JibDdHRWpDbnBocWtBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCTHY0aklIUEU1MGN5VzR6CkdRWDNVZzhwcWJkR09VUnR4d1FiU0cwbXdIK254clZROEhqUklLb0I4ZERub2lYSHp4SUV4dkR4SHJSYlhiQVQKVmdzSGFOK2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpRUE1dW5mTU0rTk9JU0d1YWZRY29IZzFab1ljZDVFc0lVRHJQRVhKclRkQ3NzQ0lCaDVPbEhZWWhYRjhudS8KRTNxa2NSTzBZTlF0T2FpTTYxRGdUVHBDSERuUwotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRXlHY004K3hEWi83Ny9VClY1RVJKc29neXBPUEtZUzFoZ2laV3ZHcHR1RC9ZaU9Sb2htL0V3dVlPbjU4YmdFL0s0ZVVKeGFOOUZjWGxaZkEKWTJDTHQyQ2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXlod1FLQUFBTQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpRUFpenF3c1NhVGdVanNqYUtKRTlYZFg5L2FSUkZ4MDJ3cWtXWUw1eFlpTGZvQ0lHM1QzU2FjMWJMNzZjdGsKclltM05JeEUxT0hJaTBNN3grV2RoUEVCaTNxbQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-metrics-m0
    namespace: openshift-etcd
    uid: uid-etcd-serving-metrics-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQXhIVmFpclkxVjFnb0FZCnpINjhSYUpibnhzYXBOZ1IrWVNNcmY5cnZIOVczOXJReUZWNVNGUGZVOHM1amsvakcveFVuZnBRb2R2QlJSOWQKeUxoYU5XK2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpQjQxcGdWTXBBN0JYb2s1eEw3bDA2NlU4UnFIVnhWSTVYM0FEVEp4UkdwbGdJaEFQVjVMbVpNOW9ieVlBRjkKTktUdDJMUWpZKzRWd1Z2bisvN1lSUGJ0MkRLbQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-metrics-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-metrics-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZakNDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCT2FrREE4R1JVQ0FBa0VLCnhvNlU3VkxhNUhUbzF1WjNwb21vV29rUS9vVmpLZldiQnhWc2MzblRic2YwRjJTM0NzSlRpRXJYRXVOTnhyangKL05ITnByQ2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkpBREJHCkFpRUF5ZW0wL2llK2RqNk5SRU90dXAwcGs0d09qTEpIUmtlbGNZWHZ0ZzFaZlpjQ0lRQ25ESTFDM1lIamNHRFcKb1MzQlRUdDRKVlZHc1ZlejN6a1MxK21jNkhQTzR3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-metrics-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-metrics-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCTVcwc1gyL3pEL0JpN0VRCktEZU43U2RveHU2SUxqV1B5VWdZcUpiblh2SmpCdmd3OWJRZERhR1oxTTViUVorU3lHdyttNFo4ZWJLUFRYbGMKRjdvM0p1R2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXlod1FLQUFBTQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpRUExcFR5QTNKSTdkYVlzRUdpMlhCd1BnTGNocWxQdUJGcitLSWhXRk51ajJJQ0lHQkRyaDQvOU1uZStxK1IKU1VQbTk1dmdtc1hEeUVodmE2cWF0c00wdzE1aQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: etcd-all-bundles
    namespace: openshift-etcd
  data:
    server-ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBLzCB1qADAgECAgEBMAoGCCqGSM49BAMCMBYxFDASBgNVBAMMC2V0Y2Qtc2ln
      bmVyMCAXDTIwMDEwMTAwMDAwMFoYDzIwNzUwMTAxMDAwMDAwWjAWMRQwEgYDVQQD
      DAtldGNkLXNpZ25lcjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABDBCwF/+RRrw
      SEnuF2iyp+5IdULe5jWkeupCuM9ubYsSHp7mSQQrL4e9eRW8hGEHRQZgF6f8oflZ
      CCOvuJrDD26jEzARMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIg
      J051JC39onb5ABNKMYHvhLzHMQ4oYsJH3mQCMVCkBXoCIQCfDQ0WMppZVA5/79uS
      0l8f3F9+NhTwOg3h2FDZBgyYxg==
      -----END CERTIFICATE-----
    metrics-ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBLzCB1qADAgECAgEBMAoGCCqGSM49BAMCMBYxFDASBgNVBAMMC2V0Y2Qtc2ln
      bmVyMCAXDTIwMDEwMTAwMDAwMFoYDzIwNzUwMTAxMDAwMDAwWjAWMRQwEgYDVQQD
      DAtldGNkLXNpZ25lcjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABDBCwF/+RRrw
      SEnuF2iyp+5IdULe5jWkeupCuM9ubYsSHp7mSQQrL4e9eRW8hGEHRQZgF6f8oflZ
      CCOvuJrDD26jEzARMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIg
      J051JC39onb5ABNKMYHvhLzHMQ4oYsJH3mQCMVCkBXoCIQCfDQ0WMppZVA5/79uS
      0l8f3F9+NhTwOg3h2FDZBgyYxg==
      -----END CERTIFICATE-----
- apiVersion: v1
  kind: Node
  metadata:
    name: m0
  status:
    addresses:
    - type: InternalIP
      address: 10.0.0.10
    - type: InternalIP
      address: 192.168.0.6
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
    conditions:
    - type: EtcdCertSignerControllerDegraded
      status: 'True'
      message: SAN for the certificate does not include 192.168.0.6
- apiVersion: config.openshift.io/v1
  kind: ClusterVersion
  metadata:
    name: version
  status:
    history:
    - state: Completed
      version: 4.7.9
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: etcd-operator
    namespace: openshift-etcd-operator
  spec:
    replicas: 1
  status:
    readyReplicas: 1
