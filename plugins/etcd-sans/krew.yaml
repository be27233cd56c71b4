# `cargo xtask dist` adds the version and the platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: etcd-sans
spec:
  shortDescription: Check etcd certificates against member URLs
  description: |
    Compares each etcd member's peer and client URLs with the names in its
    certificates, and says whether quorum would survive a restart.
    It reads a live cluster or a must-gather, and changes nothing by default.
  caveats: |
    For tab completion and the spelling "kubectl etcd sans", run once:
      kubectl etcd-sans setup
