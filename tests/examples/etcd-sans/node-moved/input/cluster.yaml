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
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRGtoam9kSjB6Zy9XSlRyCnRzc0tLWDRpZGlzazFlcVRKVzNUNlVlWVV5RFBLQ1hPaHlaeGprSWhLRW5uVGNTMEhrRll1d1RDTUhOSDVYeEYKVUdsdWRKaWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpQXRxbWlWSGhDdXd2eVg5U0VsWlV2LzBHWjBTdDVSUXFIeXROWlljMXVyMndJaEFPZjY3SUlxU2NwKzl1ZjYKejNUUHJzc1FxczVJSUhKSXllKzk2WXNEY0lUVQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m1
    namespace: openshift-etcd
    uid: uid-etcd-peer-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCUEV0ZXZPQk94Z1BDSVNqCm9xc1BCU1gzS3VNbkgzZU51ZXlLSEFSNHhGWDkrRGhkaXArRmZCSHd6eW5EYStpRFZXdFBYbHNXOGw5U1ZuWUEKRkpLVGh0dWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpRUFwRmZ3aXhnL21nTlFFUVlkMDRBKzYvYWdhbFdwY3UvVVZFVlduK25XWTI4Q0lBalo4Mjh3MGZDQnZPYWcKcVdXY2FWU3cvclk4TGE0VlBOS1RQOHpZNVdDOAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m2
    namespace: openshift-etcd
    uid: uid-etcd-peer-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZRENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQmhEellWR2VxZEZkczlLCjZmRHQ0RTh1YUIxL3JGS0M1ZmxycDFQaDZnVWdEaWxQNGpNQUxMRE0ySHUwMTZCUGlDMW5ZeUxsUTlnOTBHZ24KVFNZaVZZS2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqUXlod1FLQUFBcQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkhBREJFCkFpQW45RWpvYUlqL1BWcEhrTTZQYTYzcjBtYUR2VVBoRm5QVmxyNmRPa0lqbXdJZ0pxaGFjNkhXeW5hMWM5VnoKSW9BV0hMbWN4T3Y2UE9JWjFlYjlFZURUWFk4PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m0
    namespace: openshift-etcd
    uid: uid-etcd-serving-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQkZkYU8vYlZJTmxBYXBCCm8wRXhjSHpEUFlLM3JoSDlLaEpaWDNaZG1KTklSaXh0VFV6Ui9hci9DQUR6NU50aTRaYXRUU1hmVTFnNjFDM3YKRWtxVWlzS2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpQnNDRDZkZ3BwYWlLbHBDcDROOHJrZjBHamVobnZMNFZ5OTd3UDUwVnVTMGdJaEFNNWlVbEZHZlpjSGtTczIKR3VTcmFQZjkvTUZudTJGRU12NS9CT1o3YUhtWgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCR1RHOWk5czRUWkdpN1luCnF2NTJieG5UMjhjZXBWVWVlejdtdis3dG5oa2hXeG1pdWMwQy9PUWQySWxJSlNVK1dHWHBvejhjQVNOTVpoRzAKOTZ6bENqeWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpQjlrUHpEWFBLbGJBeVgzUXY2b3A2R1FuWXFONTdCcUNNVGJYdXNFSjVNTlFJaEFNZ254UmNIQStBT3FXbW4KT2dmNjdDbkdGNEpSeFN2cVJCcnZMSElPWmcregotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSE1pYVdDTFRCRmZBUE1SCklvQVFVbWdsN0lNY2UrbUdCL0hicTBSRjA3R2NTemI5YjF2cDJMVjJ5Q3U2VjJsYmRHUTVqR0lrNjhjVHpScnYKZit3Njk0V2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqUXlod1FLQUFBcQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpRUF5TVFLNW42R2VrMUt5Zm56OG8vK2lqZGkyMHJxNU5mbkYwaFl6UERoUk8wQ0lFVDR0VkoyZU91YkFqZ2MKQUtCd1FMdUJoaDBhVDRNNm92bGZoMDd3cHB0MgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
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
      address: 10.0.0.42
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
    hostIP: 10.0.0.42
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
