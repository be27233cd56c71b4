apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
status:
  desired:
    version: 4.10.3
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
status:
  apiServerURL: https://api.demo.example:6443
  apiServerInternalURI: https://api-int.demo.example:6443
  platformStatus:
    type: BareMetal
    baremetal:
      apiServerInternalIPs:
      - 10.0.0.2
      ingressIPs:
      - 10.0.0.3
---
apiVersion: config.openshift.io/v1
kind: Network
metadata:
  name: cluster
status:
  serviceNetwork:
  - 172.30.0.0/16
---
apiVersion: config.openshift.io/v1
kind: Ingress
metadata:
  name: cluster
spec:
  domain: apps.demo.example
