apiVersion: v1
items:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: routes
  webhooks:
  - clientConfig:
      caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJkVENDQVJ1Z0F3SUJBZ0lJQjFyeGplb1k1b013Q2dZSUtvWkl6ajBFQXdJd05qRTBNRElHQTFVRUF3d3IKYjNCbGJuTm9hV1owTFhObGNuWnBZMlV0YzJWeWRtbHVaeTF6YVdkdVpYSkFNVGMzTWpBd01EQXdNREFlRncweQpOakF6TURVeE1qQXdNREJhRncweU9EQTFNRE14TWpBd01EQmFNRFl4TkRBeUJnTlZCQU1NSzI5d1pXNXphR2xtCmRDMXpaWEoyYVdObExYTmxjblpwYm1jdGMybG5ibVZ5UURFM056SXdNREF3TURBd1dUQVRCZ2NxaGtqT1BRSUIKQmdncWhrak9QUU1CQndOQ0FBVG1tSHdROWpyVC9OUGJ0Y3JYbnNCWTlXWXRIb2ZtcDlncVJ0dk5IbU5id0NlMwp5N2t0TVBGR2VXUFFsZjN4bmhuR3EyTWIveGJ1OFVOTHQ0RlBzbGZXb3hNd0VUQVBCZ05WSFJNQkFmOEVCVEFECkFRSC9NQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJR0EwUlNjK3VrVi9xUGZTZHhGRHdhMHJ2ZzhPaWpJeWs0czQKRmRmb0RsZnFBaUVBMlNBUFRmV0ZjQ0NwVGxHb0lvekY2ZGR3UEI1NENWOHU4TXFVMVE3dldUcz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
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
