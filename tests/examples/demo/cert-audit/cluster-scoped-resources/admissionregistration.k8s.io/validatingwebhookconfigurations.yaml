apiVersion: v1
items:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: routes
  webhooks:
  - clientConfig:
      caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJkakNDQVJ1Z0F3SUJBZ0lJQlZxY3BNWTZzSnd3Q2dZSUtvWkl6ajBFQXdJd05qRTBNRElHQTFVRUF3d3IKYjNCbGJuTm9hV1owTFhObGNuWnBZMlV0YzJWeWRtbHVaeTF6YVdkdVpYSkFNVGMzTWpBd01EQXdNREFlRncweQpOakF6TURVeE1qQXdNREJhRncweU9EQTFNRE14TWpBd01EQmFNRFl4TkRBeUJnTlZCQU1NSzI5d1pXNXphR2xtCmRDMXpaWEoyYVdObExYTmxjblpwYm1jdGMybG5ibVZ5UURFM056SXdNREF3TURBd1dUQVRCZ2NxaGtqT1BRSUIKQmdncWhrak9QUU1CQndOQ0FBVGtWbjJveU9SZnV3eGRiQXZ3ZTZCSndOWlF6aFdTSmhiOUlVMzBld205dUhraAp4MVhFWDRwTzEzSE1OUW55SC9INStyWmorWjNTYlZhVk8ycWVWMWpqb3hNd0VUQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQW9HQ0NxR1NNNDlCQU1DQTBrQU1FWUNJUURDL3hpZVpMQnBFbUtzMGp1WnAybmdXRUYzdDdKK1d2QmgKamRyVHFiNW9xUUloQU5ZajhPT2tHVEtZNkYxMk8xQnBLc2hWMmJSMFExanp5bXl1c2I4MnNmelgKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
      service:
        name: api
        namespace: openshift-apiserver
    failurePolicy: Fail
    name: routes.example.test
    rules:
    - apiGroups:
      - ''
      resources:
      - pods
kind: List
metadata: {}
