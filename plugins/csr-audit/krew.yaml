# `cargo xtask dist` adds the version and the platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: csr-audit
spec:
  shortDescription: Judge and safely approve pending kubelet CSRs
  description: |
    Decodes every CertificateSigningRequest and judges each pending one against
    evidence that its requester cannot write. It can approve the proven ones
    and prune the superseded ones.
    It reads a live cluster or a must-gather, and changes nothing by default.
  caveats: |
    For tab completion and the spelling "kubectl csr audit", run once:
      kubectl csr-audit setup
