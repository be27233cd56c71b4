apiVersion: v1
items:
- apiVersion: v1
  data:
    ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBRDCB66ADAgECAggFbxs3DhE2YzAKBggqhkjOPQQDAjAeMRwwGgYDVQQDDBNF
      eGFtcGxlIE9sZCBSb290IENBMB4XDTE1MDMyODEyMDAwMFoXDTI1MDMyNTEyMDAw
      MFowHjEcMBoGA1UEAwwTRXhhbXBsZSBPbGQgUm9vdCBDQTBZMBMGByqGSM49AgEG
      CCqGSM49AwEHA0IABDh9rm7CfJxjvRzWTIhzXkONTPwyQ4d+u8YyxvoGP5kmPVAf
      vXv7nh3zXrQmLxf4VJZ8sFQ0XTI+x9SVkQt+kU6jEzARMA8GA1UdEwEB/wQFMAMB
      Af8wCgYIKoZIzj0EAwIDSAAwRQIgEeskbpnxVvyJslkjhi0gE3TXl/EU9u9xH1FK
      ZERcAScCIQC4qz38/4d8TPRxEwlaAS+q7HR2PFxdzR8D7hmf9eOAzA==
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
