# `cargo xtask dist` adds the version and the platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: upgrade-history
spec:
  shortDescription: Show how an OpenShift cluster was updated
  description: |
    Lists each update with its duration, whether it was forced and which
    preconditions it bypassed, what blocks the next one, and a timeline of what
    each cluster operator did.
    It reads a live cluster or a must-gather, and changes nothing by default.
  caveats: |
    For tab completion and the spelling "kubectl upgrade history", run once:
      kubectl upgrade-history setup
