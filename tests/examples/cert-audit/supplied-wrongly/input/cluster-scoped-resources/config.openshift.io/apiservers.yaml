apiVersion: v1
items:
- apiVersion: config.openshift.io/v1
  kind: APIServer
  metadata:
    name: cluster
  spec:
    servingCerts:
      namedCertificates:
      - names:
        - api.example.test
        servingCertificate:
          name: api-a
      - names:
        - api2.example.test
        servingCertificate:
          name: api-b
      - names:
        - api3.example.test
        servingCertificate:
          name: api-c
      - names:
        - api4.example.test
        servingCertificate:
          name: api-d
kind: List
metadata: {}
