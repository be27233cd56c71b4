apiVersion: v1
items:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: policy
  webhooks:
  - clientConfig:
      caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJNRENCMTZBREFnRUNBZ2dITWVYMVRWbW9lakFLQmdncWhrak9QUVFEQWpBVU1SSXdFQVlEVlFRRERBbHcKYjJ4cFkza3RZMkV3SGhjTk1qVXdOVEUwTVRJd01EQXdXaGNOTWpZd05URTBNVEl3TURBd1dqQVVNUkl3RUFZRApWUVFEREFsd2IyeHBZM2t0WTJFd1dUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFUYlY1cUlwRzhNCm9kenNVY1VOQkwvbkVxcjNJQUNDaWhKbjJKbGxVc1g0K2Q4UXd1Wkc5RXBUL2p2MlFYcGRpcjZzaVd6dW15WTgKLzRDNEJVOFZGN3hrb3hNd0VUQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01Bb0dDQ3FHU000OUJBTUNBMGdBTUVVQwpJUUQ3Y1RobEUxaDVDZ2c1YVg0R01UUU9FeVNRYVRNczJxRGFaeFgvN3RHcHpnSWdVYTkvR25pMTFtN1dMeDR6CmNDMzFReGZSRzVJWEpkYkpsMmcyL2J5Nk9lbz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
      service:
        name: hook
        namespace: policy
    failurePolicy: Fail
    name: policy.example.test
    rules:
    - apiGroups: &id001
      - ''
      resources:
      - pods
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: widgets
  webhooks:
  - clientConfig:
      caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJNVENCMktBREFnRUNBZ2NhZlo4eTN6MXFNQW9HQ0NxR1NNNDlCQU1DTUJVeEV6QVJCZ05WQkFNTUNuZHAKWkdkbGRITXRZMkV3SGhjTk1qVXdNekE1TVRJd01EQXdXaGNOTWpZd016QTVNVEl3TURBd1dqQVZNUk13RVFZRApWUVFEREFwM2FXUm5aWFJ6TFdOaE1Ga3dFd1lIS29aSXpqMENBUVlJS29aSXpqMERBUWNEUWdBRVpOdUoxSkpnCncxK3NZSTdhN3JubTJCc3RGc05MQkJ0Q2lMaW81bjV0N0hVUCswUGIreWdwMFJWQ0J2V1Z5SkhWS0JhTjZNWlIKY0tLekdQZ2xuVjZWNktNVE1CRXdEd1lEVlIwVEFRSC9CQVV3QXdFQi96QUtCZ2dxaGtqT1BRUURBZ05JQURCRgpBaUJDUklWbVlwRitzM21MSmxpSkhqWmhGV29zMEUrUzdqbXI3MXprdTdMSE5BSWhBUGdaQ2dlcHRxMnlTSFJtCkZ4VHZiblR1alZiK3Z4YXQ2Z3hMSmcwVnp4eXgKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
      service:
        name: hook
        namespace: widgets
    failurePolicy: Fail
    name: widgets.example.test
    rules:
    - apiGroups:
      - example.test
      resources:
      - widgets
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: mesh
  webhooks:
  - clientConfig:
      caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJMRENCMDZBREFnRUNBZ2dEWWR2OUVHdmF6REFLQmdncWhrak9QUVFEQWpBU01SQXdEZ1lEVlFRRERBZHQKWlhOb0xXTmhNQjRYRFRJMk1ETXdPREV5TURBd01Gb1hEVEkyTURNeE5URXlNREF3TUZvd0VqRVFNQTRHQTFVRQpBd3dIYldWemFDMWpZVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQ0VkWTUrVmkrQ1FtZnhiCnJPYWM0bVl3emtaQ09zRGttZ2ttSVYwSVZuOURLbFNUWWhDcTBxUy8vMFFrR0tENTdKclNURE1PNFZ5TzhZVC8KbGp2R21pT2pFekFSTUE4R0ExVWRFd0VCL3dRRk1BTUJBZjh3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUlnUGEzYwpYOVVRUE8wT2lVVjl2SjhHSmhYazA5dm1wU0owTTY1SHMvbzFWMEVDSVFDbmtDVjltRS9tN0dGeERrMFA2UDdaCkR0RXJ4eURsTlpVWmYyZmxSZHpSR0E9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
      service:
        name: hook
        namespace: mesh
    failurePolicy: Fail
    name: mesh.example.test
    rules:
    - apiGroups: *id001
      resources:
      - pods
kind: List
metadata: {}
