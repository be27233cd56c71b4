# `cargo xtask dist` adds the version and the platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: cert-audit
spec:
  shortDescription: Find broken and expiring certificates
  description: |
    Lists the certificates that a cluster depends on. It says which are broken
    or will expire, who renews each, and what stops then. It reads a live
    cluster, a must-gather or a node's files. It never writes, and keeps no key.
  caveats: |
    For tab completion, run once:
      kubectl cert-audit setup
