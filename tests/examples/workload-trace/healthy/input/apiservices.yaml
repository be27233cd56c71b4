apiVersion: v1
kind: List
items:
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.route.openshift.io}
  spec:
    service: {namespace: openshift-apiserver, name: api}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
