apiVersion: v1
kind: List
items:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: policy}
  webhooks:
  - name: pods.policy.example
    failurePolicy: Fail
    clientConfig:
      service: {namespace: policy, name: admission}
    rules:
    - apiGroups: ['']
      resources: [pods]
