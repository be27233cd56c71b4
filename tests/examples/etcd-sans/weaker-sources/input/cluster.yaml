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
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZakNDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSE9UM05qbk9icjlnME90CnZJRWcyaDJRU3FMTzdNS1poYUhYWlFkVmFReVRkK3ZDcFl4QkdrNWxQREQ1dHYwK2hHTGF1dUMrMGROUEw4QUcKV0RMWmpzZWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkpBREJHCkFpRUF3RkRaSTI0SkptcUxlL0NOaldSOVNMMGU4Mm1TeWJXSG8xSUVlYXloczJjQ0lRQ3ZjQmdyTGFnZ1lTeWwKNXFoZU1ZelN2bkx0Ulc4RWtkZGd4YnY0VExxdnVBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m1
    namespace: openshift-etcd
    uid: uid-etcd-peer-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZakNDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRVNSTFk0VTJsWTFVR3MwCkUrMlErYTJvWjhkcDdKZkd2YzZYSldMQjlVLzdYSjhYdHROY2FhMWkvQ2ZhWWUxRzV4UUgwOUM1VHZrRkRTaHkKQ09PYTZpR2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkpBREJHCkFpRUE3ZDZDOGUzakZHRlBhTG1vOFVpNG1NN3N0MjVPSG5OQzVKbkhkR3psK3VNQ0lRRGxJM1VaOEdYdm1uQ3oKc0RFQ0VyaHVXNzFrZENDbnFPTEVCZ1RSRndVNHdBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-peer-m2
    namespace: openshift-etcd
    uid: uid-etcd-peer-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZRENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSXFPQkRSSmRmTld4OEd0CjhDTnMySzc5aFUya0hMbDUreGRpK0M1cTJtWkpBM0hpUVhrRnptelBXdHBrdVFwTHRMdmZ3YU12ck1DNFJReEkKZThybjBqYWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXlod1FLQUFBTQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkhBREJFCkFpQlljcks5eHFoWVNYL2QyK3M2T202bGdGaExTN1V4bDdnNXE3QkJvOFFUandJZ09sM09QNUhkOVFYblBTTlAKb3FSVEc1bGNGeXQ4a0NSSlQwSVBQeENzUlc4PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m0
    namespace: openshift-etcd
    uid: uid-etcd-serving-m0
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSUtvckhjemRieUlSbDhPCmZkNjBMcGp4TDN2QVc1cEY2TEdXZ01qTUNsNFQwallDRnZGWkJjeWhybDVQRGlYVXdmVXRtalphQkpqVWI3KzUKWnRYNkh3aWpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXdod1FLQUFBSwpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpRUFvSUcwc3pHZ1pBbGtPTWlpUUxrcHFqZFRYaFhmRUxGQzhjY1NXNjJYMG13Q0lIVkFvZHkzSXN5eld2cnYKNDE5MnhmSHM2Z1llS1VkbGtnRDYxQWtOLzU2TQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m1
    namespace: openshift-etcd
    uid: uid-etcd-serving-m1
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZVENDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCT2Z0cDVOUjJWKzIvZm9ICjJXakRtUkFxRWlyYmpheWEwOTBsTml3T1UvR292c3NOdXdKQUdEV0VkeXJzcWk3V2VkWmtxN1p1K0JVYkREcEIKYlpJSUZnU2pTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXhod1FLQUFBTApNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTklBREJGCkFpQXpQOGFIZmhJUVFSS0J6NjBvamN2Nm43SXRUZ2puRE9vOVkrTCthaHRiQUFJaEFMR2gybGlNeDVaODJZYjkKSlBvVkcvTFVnaGs3NVYwRnVOWURIQnRLdWM3dAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
- apiVersion: v1
  kind: Secret
  metadata:
    name: etcd-serving-m2
    namespace: openshift-etcd
    uid: uid-etcd-serving-m2
    resourceVersion: '7'
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJZakNDQVFlZ0F3SUJBZ0lCQWpBS0JnZ3Foa2pPUFFRREFqQVdNUlF3RWdZRFZRUUREQXRsZEdOa0xYTnAKWjI1bGNqQWVGdzB5TlRBeE1ERXdNREF3TURCYUZ3MHlPREF4TURFd01EQXdNREJhTUJReEVqQVFCZ05WQkFNTQpDV1YwWTJRdGNHVmxjakJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSXNZSHM3ZjkxaTg0U0J4CmRQTVVjbjJZUDF2WVE2eGVYK3JPODJDR1lySjViQWVCdnRERm5rZnZFZ3I3ejJEaWxmOCtVMVBQV1dFeTdSNUkKdDZZekFZNmpTREJHTUNVR0ExVWRFUVFlTUJ5Q0NXeHZZMkZzYUc5emRJSUpNVEF1TUM0d0xqRXlod1FLQUFBTQpNQjBHQTFVZEpRUVdNQlFHQ0NzR0FRVUZCd01CQmdnckJnRUZCUWNEQWpBS0JnZ3Foa2pPUFFRREFnTkpBREJHCkFpRUFsOFlxUm5MenFpaHhQZ2RrODkwNkd6OTFzNTJZd0xRaUR0Ym9sVFRGWWY0Q0lRQytwTWZaU05wYUpvNmMKTlVPZFkyOXVmNy9UUmdpTnhJN08ydlZUREZiWG5BPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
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
  kind: ConfigMap
  metadata:
    name: etcd-endpoints
    namespace: openshift-etcd
  data:
    MTAuMC4wLjEw: 10.0.0.10
    MTAuMC4wLjEx: 10.0.0.11
    MTAuMC4wLjEy: 10.0.0.12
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
