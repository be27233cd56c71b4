# WARNING: THIS AMOUNTS TO CLUSTER-ADMIN.
# It adds every Secret of the cluster, with its keys and tokens. Anyone who may run a pod in the
# namespace cluster-triage can read them too. Apply it after a base or another overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - roles.yaml
