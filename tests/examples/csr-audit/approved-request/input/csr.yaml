apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata:
  creationTimestamp: '2026-03-04T12:00:00Z'
  name: csr-q7n2d
  resourceVersion: '100000'
  uid: 6a80bdb3
spec:
  groups:
  - system:nodes
  - system:authenticated
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlJQktqQ0IwZ0lCQURBOU1SVXdFd1lEVlFRS0RBeHplWE4wWlcwNmJtOWtaWE14SkRBaUJnTlZCQU1NRzNONQpjM1JsYlRwdWIyUmxPbmN6TG1SbGJXOHVaWGhoYlhCc1pUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VICkEwSUFCTlJCZEtLemZVNjhBY3htbmxwMERNY01FbjhPdnFWU3NIWmUyT3NpanYvV1MxdTdqTW03M01DVi9iRUYKejZZRzRkMmNnR2xNVmtKRUkwVFpHNHdLWERhZ016QXhCZ2txaGtpRzl3MEJDUTR4SkRBaU1DQUdBMVVkRVFRWgpNQmVDRDNjekxtUmxiVzh1WlhoaGJYQnNaWWNFQ2dBQkRUQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQlR6S3lVCm03bk9lTmNXOUVHdUVaRC9XdFdQbVp1eHp5dnlHUTVXcjRDbmlBSWdFd0pxK29BOVhXb29maG83aEJTWVRZUW8KZTdVOXYzdm9HU2ZmNmkrT2ErUT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  signerName: kubernetes.io/kubelet-serving
  usages:
  - digital signature
  - server auth
  username: system:node:w3.demo.example
status:
  conditions:
  - lastTransitionTime: '2026-03-04T12:00:00Z'
    message: This CSR was approved by the Node CSR Approver (cluster-machine-approver)
    reason: NodeCSRApprove
    status: 'True'
    type: Approved
