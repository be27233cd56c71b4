apiVersion: v1
items:
- apiVersion: config.openshift.io/v1
  kind: Infrastructure
  metadata:
    name: cluster
  status:
    apiServerInternalURI: https://api-int.lab.example.test:6443
    apiServerURL: https://api.lab.example.test:6443
kind: List
metadata: {}
