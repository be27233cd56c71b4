apiVersion: v1
items:
- {"apiVersion": "operator.openshift.io/v1", "kind": "IngressController", "metadata": {"name": "default", "namespace": "openshift-ingress-operator"}, "spec": {}, "status": {"domain": "apps.prod.example.test"}}
kind: List
