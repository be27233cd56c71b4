apiVersion: v1
items:
- apiVersion: v1
  data:
    ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBQzCB66ADAgECAggGkt3owDTEnzAKBggqhkjOPQQDAjAeMRwwGgYDVQQDDBNF
      eGFtcGxlIE9sZCBSb290IENBMB4XDTE1MDMyODEyMDAwMFoXDTI1MDMyNTEyMDAw
      MFowHjEcMBoGA1UEAwwTRXhhbXBsZSBPbGQgUm9vdCBDQTBZMBMGByqGSM49AgEG
      CCqGSM49AwEHA0IABL0V0zVhCeUh+5jFpCossob1DxytbUOr/JON1hI0VVle9OAF
      +MJj+TitCSUlUS5CEe6Cerz0jPhBfsnZBKggwwyjEzARMA8GA1UdEwEB/wQFMAMB
      Af8wCgYIKoZIzj0EAwIDRwAwRAIgd9Oa/ugX+PK8UGOxwUks6po+OVZoP33izHTv
      nBq30JsCIEG6jCoYepu4GRWBlUoGNNziSXMAcmveaLqYqyym8okZ
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIBPDCB46ADAgECAggDzr8Umg4l8jAKBggqhkjOPQQDAjAaMRgwFgYDVQQDDA9F
      eGFtcGxlIFJvb3QgQ0EwHhcNMjAwOTE3MTIwMDAwWhcNMzQwNTI3MTIwMDAwWjAa
      MRgwFgYDVQQDDA9FeGFtcGxlIFJvb3QgQ0EwWTATBgcqhkjOPQIBBggqhkjOPQMB
      BwNCAARXo4v6LCYL2NYGV4adpqJYv5fTpf1REnGIwQG6vgRVwI/aSSYOZkP7yS5m
      oF3YXbJOA/jYBqYuqe+eKIlSDusxoxMwETAPBgNVHRMBAf8EBTADAQH/MAoGCCqG
      SM49BAMCA0gAMEUCICJXjgHC7HuxzLJ+ZhNz+3rSUnLLCESplb8dS5KXKhA/AiEA
      uuHe7DuGMF1kk/1P4ty6YHwxhp5FaD0Isarq+xW5GsY=
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    name: custom-ca
    namespace: openshift-config
kind: List
metadata: {}
