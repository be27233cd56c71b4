apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kube-controller-manager-pod-7", "uid": "uid-kube-controller-manager-pod-7", "resourceVersion": "7", "namespace": "openshift-kube-controller-manager"}, "data": {"pod.yaml": "{\"spec\":{}}"}}
kind: List
