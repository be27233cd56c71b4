apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata:
  creationTimestamp: '2026-03-04T11:42:00Z'
  name: csr-x
  resourceVersion: '99820'
  uid: 05a7d5b0
spec:
  groups:
  - system:serviceaccounts
  - system:serviceaccounts:openshift-machine-config-operator
  - system:authenticated
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIck1JR1NBZ0VBTURBeEZUQVRCZ05WQkFvTURITjVjM1JsYlRwdWIyUmxjekVYTUJVR0ExVUVBd3dPYzNsegpkR1Z0T201dlpHVTZiVEF3V1RBVEJnY3Foa2pPUFFJQkJnZ3Foa2pPUFFNQkJ3TkNBQVFib0RFS0NwdURadkkzCjBkQjI2SmhTTFVzLzlTL0VIZ29uajB4ZXVtekxuV3VvZVl5VE4wa05RemVmMEhJUkEwMHJ1LzB0ZjZNYzJwbksKZ2ZIUVNXK2lvQUF3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUlnY1IzS0xPcEtGYkFObXZZaml0YzJIQWJoQTZQYQo2aTZ0bk9FbkVBd2g4bXdDSVFEclFueWdMeGR4bmEvaXpDalVkL2taczlqUmhLZm1wdXBkQmFZYnF6VWNwQT09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
  signerName: kubernetes.io/kube-apiserver-client-kubelet
  usages:
  - digital signature
  - client auth
  username: system:serviceaccount:openshift-machine-config-operator:node-bootstrapper
