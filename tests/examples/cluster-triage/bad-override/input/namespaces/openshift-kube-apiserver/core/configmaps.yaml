apiVersion: v1
items:
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kube-apiserver-pod-7", "uid": "uid-kube-apiserver-pod-7", "resourceVersion": "7", "namespace": "openshift-kube-apiserver"}, "data": {"pod.yaml": "{\"spec\":{}}"}}
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kube-apiserver-pod-8", "uid": "uid-kube-apiserver-pod-8", "resourceVersion": "7", "namespace": "openshift-kube-apiserver"}, "data": {"pod.yaml": "{\"spec\":{}}"}}
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "config-7", "uid": "uid-config-7", "resourceVersion": "7", "namespace": "openshift-kube-apiserver"}, "data": {"config.yaml": "{\"apiServerArguments\":{}}"}}
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "config-8", "uid": "uid-config-8", "resourceVersion": "7", "namespace": "openshift-kube-apiserver"}, "data": {"config.yaml": "{\"apiServerArguments\": {\"max-inflight\": [\"800\"]}}"}}
- {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "revision-status-8", "uid": "uid-revision-status-8", "resourceVersion": "7", "namespace": "openshift-kube-apiserver"}, "data": {"reason": "configmap/config has changed"}}
kind: List
