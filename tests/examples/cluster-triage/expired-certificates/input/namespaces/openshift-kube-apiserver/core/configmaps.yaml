apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kube-apiserver-pod-7", "uid": "uid-kube-apiserver-pod-7", "resourceVersion": "7", "namespace": "openshift-kube-apiserver"}, "data": {"pod.yaml": "{\"spec\":{}}"}}
kind: List
