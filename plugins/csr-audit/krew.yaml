# `cargo xtask dist` adds the version and the platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: csr-audit
spec:
  shortDescription: Check and safely approve pending kubelet CSRs
  description: |
    Shows why each CertificateSigningRequest (CSR) is pending. It compares each
    CSR with the Nodes, the Machines and your own list of hosts. It can approve
    the proven CSRs and delete the old ones.
    It reads a live cluster or a must-gather, and changes nothing by default.
  caveats: |
    For tab completion and the spelling "kubectl csr audit", run once:
      kubectl csr-audit setup
