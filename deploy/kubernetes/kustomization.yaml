# What every cluster needs. It uses no OpenShift namespace and no custom resource.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - roles.yaml
  - cronjob.yaml
  - pushgateway.yaml
images:
  # Set this to the image that you built from ../Containerfile.
  - name: cluster-triage
    newName: registry.example/cluster-triage
    newTag: latest
