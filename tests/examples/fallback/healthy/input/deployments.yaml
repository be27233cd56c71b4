apiVersion: v1
items:
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "etcd-operator", "namespace": "openshift-etcd-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "kube-apiserver-operator", "namespace": "openshift-kube-apiserver-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "kube-controller-manager-operator", "namespace": "openshift-kube-controller-manager-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
- {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "openshift-kube-scheduler-operator", "namespace": "openshift-kube-scheduler-operator"}, "spec": {"replicas": 1}, "status": {"readyReplicas": 1}}
kind: List
