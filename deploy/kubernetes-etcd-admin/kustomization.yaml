# WARNING: THIS AMOUNTS TO CLUSTER-ADMIN.
# It adds exec in the pods of kube-system, for etcd on kubeadm and RKE2. With that, the job can read
# and change all of the cluster's data. So can anyone who may run a pod in the namespace cluster-triage.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../kubernetes
  - roles.yaml
