apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kube-apiserver-server-ca", "namespace": "openshift-config-managed"}, "data": {"ca-bundle.crt": "-----BEGIN CERTIFICATE-----\nMIIBUzCB+qADAgECAgdfaJoytGmQMAoGCCqGSM49BAMCMCYxJDAiBgNVBAMMG2xv\nYWRiYWxhbmNlci1zZXJ2aW5nLXNpZ25lcjAeFw0yNTA1MjIxMjAwMDBaFw0zNTA1\nMjAxMjAwMDBaMCYxJDAiBgNVBAMMG2xvYWRiYWxhbmNlci1zZXJ2aW5nLXNpZ25l\ncjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABJNa+x0Yyi/pn2VfX+T5kMBqp5JL\n/xKb2M86zDNYG3VxmKjNFgZm3aV39yyZoZNaf+ksHcG/4ZGmk6AkkY9emUejEzAR\nMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIgNjUkbXJzRR6mByiP\nqCyxV+u/M3wBi5akbCP4CwTwxeUCIQD4kXEiSLSzEJbku6akYJdthI5ACcLaubr4\nHpC5Foc/rQ==\n-----END CERTIFICATE-----\n"}}
kind: List
