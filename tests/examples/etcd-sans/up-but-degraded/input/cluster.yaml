apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Secret
  metadata: {name: etcd-peer-m0, namespace: openshift-etcd, uid: uid-etcd-peer-m0, resourceVersion: '7'}
  data: {tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSGNTNmxIandHMGJteVJaCjRsb3hKVEdpSEtMdVhFejdxdVB4YVZGQVJBd3VQVHAySDdkdEwzT0NVMkdYd0hoYk8rNHAyb3diditZM0ZBNkMKMVhTaEdrYWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpQlBUZ1prcll2Zkh3THhsVU1YNEJsdzNjTVUwSDV0WW01bDg1U1lXQkcxcXdJaEFPLzRTV01GRFY5YnhvS1gKSkR5VHUzNUhsTzB2YXNYSDdSRGhDRGlWV2V3UAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==}
- apiVersion: v1
  kind: Secret
  metadata: {name: etcd-peer-m1, namespace: openshift-etcd, uid: uid-etcd-peer-m1, resourceVersion: '7'}
  data: {tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCTm1BMWxoaTQ5emYvNHRpCnVkWEg2bCtlQkVmRENsTGpVemFKWkRhNDRpTThsMTg5eGRLOEVSaUFXSTRVYWY3TENGNDNJZDBxb1RTbnVTU0UKbUs2UHdtU2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpQXBoZGh0TTRJdnoxWjhoRjNWTkZEKzc4cnlxK2lqYU1nMUJZL1dNT0ZLNndJaEFJM0tSNmh3M3dzcEFtdEQKVCswQytOeTNmcElka3hTR29Gb0UyVUdGUHh6UQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==}
- apiVersion: v1
  kind: Secret
  metadata: {name: etcd-peer-m2, namespace: openshift-etcd, uid: uid-etcd-peer-m2, resourceVersion: '7'}
  data: {tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZakNDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCT2JVdjYrM2FXMSt4bHlaCjAxWVBVS1ZlbStyZjY4NWNRTU14dXlvTWZ6cTdtVmRxelNtZHFHK2hNKy85c0FoNDRYdGZkeUdWVG1LUmJmMUMKMGl6RnJ2bWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXlod1FLQUFBTQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkpBREJHCkFpRUE5NnlLSDAwUktWa2s4NXJnT3dvcDNKa0FPYWlCOW1Wcnc1MXhKbWYxNHdBQ0lRREtPbFhtQXZuRjNyTlUKM3E1emdoK1NIMnBva2o0ZGJaU2xDenZVVjhCV29nPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}
- apiVersion: v1
  kind: Secret
  metadata: {name: etcd-serving-m0, namespace: openshift-etcd, uid: uid-etcd-serving-m0, resourceVersion: '7'}
  data: {tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZakNDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCUEJMK0ZuQis1Vkxyd29KCkxESzg1cVo2bWVHRGFtTVM4Wi9DSmVlbHcxejhhaU1XZkhzSGRzbks1b0kyTmQ2aGRZVjA3UGdpRXRRbEFPODYKdVFsS0F4K2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkpBREJHCkFpRUFtd2JSNU1pditHSUZuQ0ZoU3J6NEtCQW4yeElROTRkaFBaVmdMU1UvaXpJQ0lRRC80QkVoSVNDdWxUMloKS3VHcVRBZlNrQzV3RU5xbEJLVDJSd1pWK3Q2NjRRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}
- apiVersion: v1
  kind: Secret
  metadata: {name: etcd-serving-m1, namespace: openshift-etcd, uid: uid-etcd-serving-m1, resourceVersion: '7'}
  data: {tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRkE1K1ZRZE1KdUJVNlc1Ck5jL3R3ZmIyUGhQSkVDcmorenFrK3lKQmUwbEtsRlorbm1YWTVGTEVDL1dENXFvd3JNRnZxV3NyZnpyM3hPUDIKN1FuVUt1bWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpRUFpRmZIdzFTY2tnS1BlKzdXa0hNUXE4amphdE9IQXY5K25MT0JKcU5xemJjQ0lIYUxFMjlZSkN2UVhvY20KVFRBUXZ5L0duV2FJK24xSFdKRnM5OWtoM0FwTQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==}
- apiVersion: v1
  kind: Secret
  metadata: {name: etcd-serving-m2, namespace: openshift-etcd, uid: uid-etcd-serving-m2, resourceVersion: '7'}
  data: {tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRzNzSmxYMWFDRDlPNmduCnUwZjdmVVZueVpJUk5EMHd1Y3pvd1hrRUpMeUgwcUkvaFZjbnVERU9wWEFqd0NUb001UEcvV3JqUTJZSzJmMHUKNWtwNFJDT2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXlod1FLQUFBTQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpQTIycG5VbkJKa3UyMjB5Zk5YVS96a3FGNHFJMXUyZ3Vtak83SG1LdTRydUFJaEFKTUdPalViWldGdkJMVnkKek5jbExJSVgxOTF6ZnVFeC9EOEducWRRNnRaagotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==}
- apiVersion: v1
  kind: Secret
  metadata: {name: etcd-peer-bootstrap, namespace: openshift-etcd, uid: uid-etcd-peer-bootstrap, resourceVersion: '7'}
  data: {tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZRENDQVFhZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRURxUjkvd2F0THQxd2ZDClFVaU9mT3JPRFlEdUR1a01keStPOWcrUWFqNFhsY0RGTENiMWlSSW5Xcy96bkFIblJjYnh0bjVhMXMxMTJQRWoKRFNnZ1JnaWpSekJGTUNRR0ExVWRFUVFkTUJ1Q0NXeHZZMkZzYUc5emRJSUlNVEF1TUM0d0xqV0hCQW9BQUFVdwpIUVlEVlIwbEJCWXdGQVlJS3dZQkJRVUhBd0VHQ0NzR0FRVUZCd01DTUFvR0NDcUdTTTQ5QkFNQ0EwZ0FNRVVDCklCUldzeFRYVnpQKzg3WW9Vcy96a2RvNEpaclF5TWNFeHJqb2czV3JDMFcrQWlFQWpXdTFFbTQ1cWJ4MzA3VHQKWWtPVERJYlNkb1NZM1BNZUd5UWpwQVBZSTZ3PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: etcd-all-bundles, namespace: openshift-etcd}
  data: {server-ca-bundle.crt: '-----BEGIN CERTIFICATE-----

      MIIBLzCB1qADAgECAgEBMAoGCCqGSM49BAMCMBYxFDASBgNVBAMMC2V0Y2Qtc2ln

      bmVyMCAXDTIwMDEwMTAwMDAwMFoYDzIwNzUwMTAxMDAwMDAwWjAWMRQwEgYDVQQD

      DAtldGNkLXNpZ25lcjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABDBCwF/+RRrw

      SEnuF2iyp+5IdULe5jWkeupCuM9ubYsSHp7mSQQrL4e9eRW8hGEHRQZgF6f8oflZ

      CCOvuJrDD26jEzARMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIg

      J051JC39onb5ABNKMYHvhLzHMQ4oYsJH3mQCMVCkBXoCIQCfDQ0WMppZVA5/79uS

      0l8f3F9+NhTwOg3h2FDZBgyYxg==

      -----END CERTIFICATE-----

      ', metrics-ca-bundle.crt: '-----BEGIN CERTIFICATE-----

      MIIBLzCB1qADAgECAgEBMAoGCCqGSM49BAMCMBYxFDASBgNVBAMMC2V0Y2Qtc2ln

      bmVyMCAXDTIwMDEwMTAwMDAwMFoYDzIwNzUwMTAxMDAwMDAwWjAWMRQwEgYDVQQD

      DAtldGNkLXNpZ25lcjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABDBCwF/+RRrw

      SEnuF2iyp+5IdULe5jWkeupCuM9ubYsSHp7mSQQrL4e9eRW8hGEHRQZgF6f8oflZ

      CCOvuJrDD26jEzARMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIg

      J051JC39onb5ABNKMYHvhLzHMQ4oYsJH3mQCMVCkBXoCIQCfDQ0WMppZVA5/79uS

      0l8f3F9+NhTwOg3h2FDZBgyYxg==

      -----END CERTIFICATE-----

      '}
- apiVersion: v1
  kind: Node
  metadata: {name: m0}
  status:
    addresses:
    - {type: InternalIP, address: 10.0.0.10}
    conditions:
    - {type: Ready, status: 'True'}
    - {type: MemoryPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: DiskPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: PIDPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
- apiVersion: v1
  kind: Node
  metadata: {name: m1}
  status:
    addresses:
    - {type: InternalIP, address: 10.0.0.11}
    conditions:
    - {type: Ready, status: 'True'}
    - {type: MemoryPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: DiskPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: PIDPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
- apiVersion: v1
  kind: Node
  metadata: {name: m2}
  status:
    addresses:
    - {type: InternalIP, address: 10.0.0.12}
    conditions:
    - {type: Ready, status: 'True'}
    - {type: MemoryPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: DiskPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: PIDPressure, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
- apiVersion: v1
  kind: Pod
  metadata: {name: etcd-m0, namespace: openshift-etcd}
  spec:
    nodeName: m0
    containers:
    - {name: etcdctl}
    - name: etcd
      env:
      - {name: ETCD_QUOTA_BACKEND_BYTES, value: '8589934592'}
  status:
    hostIP: 10.0.0.10
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata: {name: etcd-m1, namespace: openshift-etcd}
  spec:
    nodeName: m1
    containers:
    - {name: etcdctl}
    - name: etcd
      env:
      - {name: ETCD_QUOTA_BACKEND_BYTES, value: '8589934592'}
  status:
    hostIP: 10.0.0.11
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata: {name: etcd-m2, namespace: openshift-etcd, creationTimestamp: '2025-06-01T10:00:00Z'}
  spec:
    nodeName: m2
    containers:
    - {name: etcdctl}
    - name: etcd
      env:
      - {name: ETCD_QUOTA_BACKEND_BYTES, value: '8589934592'}
  status:
    hostIP: 10.0.0.12
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  spec: {managementState: Managed}
  status:
    latestAvailableRevision: 3
    nodeStatuses:
    - {nodeName: m0, currentRevision: 3}
    - {nodeName: m1, currentRevision: 3}
    - {nodeName: m2, currentRevision: 3}
    conditions:
    - {type: EtcdMembersDegraded, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: EtcdCertSignerControllerDegraded, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: StaticPodsDegraded, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: NodeInstallerDegraded, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: RevisionControllerDegraded, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: DefragControllerDegraded, status: 'False', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: StaticPodsAvailable, status: 'True', lastTransitionTime: '2025-05-01T00:00:00Z'}
    - {type: EtcdMembersAvailable, status: 'True', lastTransitionTime: '2025-05-01T00:00:00Z', message: 3 members are available}
- apiVersion: config.openshift.io/v1
  kind: ClusterVersion
  metadata: {name: version}
  status:
    history:
    - {state: Completed, version: 4.18.1}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: etcd-operator, namespace: openshift-etcd-operator}
  spec: {replicas: 0}
  status: {observedGeneration: 2}
