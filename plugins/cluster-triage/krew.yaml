# `cargo xtask dist` adds the version and the platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: cluster-triage
spec:
  shortDescription: Name what is broken in a cluster
  description: |
    Checks the platform's workloads, pending CSRs, etcd, static pod rollouts
    and OpenShift updates, and joins the findings by their cause.
    It reads a live cluster, a must-gather, or many of either. It never writes.
  caveats: |
    For tab completion, run once:
      kubectl cluster-triage setup
    The suggested fixes use the plugins csr-audit, etcd-sans and fallback.
