# WARNING: THIS AMOUNTS TO CLUSTER-ADMIN.
# It adds etcd's private keys and exec in its pods. With either, the job can read and change all of
# the cluster's data. So can anyone who may run a pod in the namespace cluster-triage.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../openshift
  - roles.yaml
