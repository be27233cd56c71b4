apiVersion: v1
items:
- apiVersion: v1
  data:
    ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBRDCB66ADAgECAggH39l1da//UTAKBggqhkjOPQQDAjAeMRwwGgYDVQQDDBNF
      eGFtcGxlIE9sZCBSb290IENBMB4XDTE1MDMyODEyMDAwMFoXDTI1MDMyNTEyMDAw
      MFowHjEcMBoGA1UEAwwTRXhhbXBsZSBPbGQgUm9vdCBDQTBZMBMGByqGSM49AgEG
      CCqGSM49AwEHA0IABL+msVdJlOtbymi6Ys2T2alC1+JE9BEH2Bq+lWoHsDablCcc
      koheJcArxfU7bEUP9I9bpwTYtbmjF9NiDlTni6OjEzARMA8GA1UdEwEB/wQFMAMB
      Af8wCgYIKoZIzj0EAwIDSAAwRQIgWG1+ONb0Kn6xusf5OP6HnqUp4CUv375izCwE
      jjhcvwgCIQCMbOr/uw0pzoicajy4Rmlf8IpG4UGN3K3tWjXHJiJm4g==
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
