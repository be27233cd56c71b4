apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kube-scheduler-pod-7", "uid": "uid-kube-scheduler-pod-7", "resourceVersion": "7", "namespace": "openshift-kube-scheduler"}, "data": {"pod.yaml": "{\"spec\":{}}"}}
kind: List
