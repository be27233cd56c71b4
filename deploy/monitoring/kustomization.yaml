# Needs the Prometheus Operator's types, which OpenShift has.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - scrape.yaml
  - alerts.yaml
