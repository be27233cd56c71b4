apiVersion: v1
items:
- apiVersion: v1
  data:
    ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBRDCB66ADAgECAggC04nmm/rmfTAKBggqhkjOPQQDAjAeMRwwGgYDVQQDDBNF
      eGFtcGxlIE9sZCBSb290IENBMB4XDTE1MDMyODEyMDAwMFoXDTI1MDMyNTEyMDAw
      MFowHjEcMBoGA1UEAwwTRXhhbXBsZSBPbGQgUm9vdCBDQTBZMBMGByqGSM49AgEG
      CCqGSM49AwEHA0IABORtSMbxxolTIvUOCHoNA//SzArha8NKhI4PVIDI8iv3pVb3
      h32UxX56RgTI4+8qWTKgqkxrYxR7m7u75MqW9c2jEzARMA8GA1UdEwEB/wQFMAMB
      Af8wCgYIKoZIzj0EAwIDSAAwRQIgbEcBxxbXOv/HLagIBoFfdZT+Z2lzqslw1C4y
      TdaZff8CIQD0/Vcg8v93qPhS7iFCDfFBD0TpYqEbj3+pxVl7PVr+0w==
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
