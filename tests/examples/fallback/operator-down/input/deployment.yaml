apiVersion: apps/v1
kind: Deployment
metadata: {name: kube-apiserver-operator, namespace: openshift-kube-apiserver-operator}
spec: {replicas: 0}
status: {observedGeneration: 2}
