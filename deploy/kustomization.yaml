# For OpenShift: kubectl apply -k deploy. docs/deploy.md says what you must provide.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - openshift
