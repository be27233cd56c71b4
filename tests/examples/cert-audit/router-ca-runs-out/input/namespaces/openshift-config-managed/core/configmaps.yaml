apiVersion: v1
items:
- apiVersion: v1
  data:
    ca-bundle.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBcjCCARigAwIBAgIIBGVE+TZqvrYwCgYIKoZIzj0EAwIwJjEkMCIGA1UEAwwb
      aW5ncmVzcy1vcGVyYXRvckAxNzExMDAwMDAwMB4XDTI0MDMyNTEyMDAwMFoXDTI2
      MDMyNTEyMDAwMFowIjEgMB4GA1UEAwwXKi5hcHBzLmxhYi5leGFtcGxlLnRlc3Qw
      WTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATFsRy1VNOvYEot06xBj9pAsyOsR3L8
      pzy1inPc3qYhDvE2cpxSxGX0B1q+f+yvg+hhSqjw82QOGyBiZXJeKmSaozQwMjAM
      BgNVHRMBAf8EAjAAMCIGA1UdEQQbMBmCFyouYXBwcy5sYWIuZXhhbXBsZS50ZXN0
      MAoGCCqGSM49BAMCA0gAMEUCIHWBMeuZxWKe2AyzPlgNycO/tAznTS9IA7M4tYaY
      7x28AiEApS/YynSQmzBlu4adamPvB6CIBxqcWfWYg3Bjh2ig6Ls=
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIBVTCB+6ADAgECAggHscXC2QnYZjAKBggqhkjOPQQDAjAmMSQwIgYDVQQDDBtp
      bmdyZXNzLW9wZXJhdG9yQDE3MTEwMDAwMDAwHhcNMjQwMzI1MTIwMDAwWhcNMjYw
      MzI1MTIwMDAwWjAmMSQwIgYDVQQDDBtpbmdyZXNzLW9wZXJhdG9yQDE3MTEwMDAw
      MDAwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAAQK3BWaoG9Cejs7cvI1e5mMUTOP
      iU3UXLi4ubgbUFkIlPEadjnlDhPRzdrKkDki6DIfhZcl004HeYi+7ZBFoMlqoxMw
      ETAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0kAMEYCIQCoeiLcHN14GSii
      kT+jyMh7axQNYjO6o32lSXwUpf/5owIhAOe467QUqV+A7RSnrdtNIVN1pUbhT3NR
      oLeiHJIbhInu
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    name: default-ingress-cert
    namespace: openshift-config-managed
kind: List
metadata: {}
