apiVersion: v1
items:
- apiVersion: config.openshift.io/v1
  kind: Ingress
  metadata:
    name: cluster
  spec:
    componentRoutes:
    - hostname: console.example.test
      name: console
      servingCertKeyPairSecret:
        name: console-tls
kind: List
metadata: {}
