apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "csr-controller-ca", "uid": "uid-csr-controller-ca", "resourceVersion": "7", "namespace": "openshift-kube-controller-manager-operator"}, "data": {"ca-bundle.crt": "-----BEGIN CERTIFICATE-----\nMIIBUzCB+6ADAgECAggHJqCWgWCS5jAKBggqhkjOPQQDAjAmMSQwIgYDVQQDDBtr\ndWJlLWNzci1zaWduZXJfQDE3NDc5MTUyMDAwHhcNMjUwNTIyMTIwMDAwWhcNMjUw\nNjIxMTIwMDAwWjAmMSQwIgYDVQQDDBtrdWJlLWNzci1zaWduZXJfQDE3NDc5MTUy\nMDAwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAAQPlGqd3dgACEsGgjC0uZwSM+Io\nolT3uCLzDmawIZ8NBcnqDf7YcspnRh52KI9eZBLaTRQmTt5b/8XyVsLzKcwjoxMw\nETAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0cAMEQCIAsRdLFl5kPt0Tfu\nyPe3f6Gam9xEn92hHpaAAzxI1lCUAiByzaNr6AwiSQWUnCLy4c/v6tAAdOyEXMb4\nEcZ0C47jiw==\n-----END CERTIFICATE-----\n"}}
kind: List
