apiVersion: v1
kind: List
items:
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.upload.example.com}
  spec:
    service: {namespace: virt, name: upload}
  status:
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T07:00:00Z', reason: ServiceNotFound, message: service/upload
        in "virt" is not present}
