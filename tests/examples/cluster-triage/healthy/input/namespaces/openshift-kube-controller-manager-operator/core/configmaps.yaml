apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "csr-controller-ca", "uid": "uid-csr-controller-ca", "resourceVersion": "7", "namespace": "openshift-kube-controller-manager-operator"}, "data": {"ca-bundle.crt": "-----BEGIN CERTIFICATE-----\nMIIBUzCB+6ADAgECAggGp3F5L++o4jAKBggqhkjOPQQDAjAmMSQwIgYDVQQDDBtr\ndWJlLWNzci1zaWduZXJfQDE3NDc5MTUyMDAwHhcNMjUwNTIyMTIwMDAwWhcNMjUw\nNjIxMTIwMDAwWjAmMSQwIgYDVQQDDBtrdWJlLWNzci1zaWduZXJfQDE3NDc5MTUy\nMDAwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATcslfR7Zo3Xs9u3tI8JReiKOqs\n67gmr4HWumxtUrcfSuw1WiOefm4f8war8sNvMmXnIQPIluOOL/re35ZLtBcSoxMw\nETAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0cAMEQCIAFZMCu2zm8wGCtW\nF0loyy5l1UCowWqN4B06037GDzZPAiAJGcC8AusSfm3z3NwIxmCX65fTwp16E9CR\n92TXiyQHhw==\n-----END CERTIFICATE-----\n"}}
kind: List
