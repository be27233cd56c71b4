apiVersion: v1
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata:
    name: authentication
  status:
    conditions:
    - lastTransitionTime: '2026-03-10T06:00:00Z'
      message: 'RouterCertsDegraded: certificate could not validate route hostname oauth-openshift.apps.lab.example.test: x509: certificate signed by unknown authority'
      status: 'True'
      type: Degraded
kind: List
metadata: {}
