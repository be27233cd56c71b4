# `cargo xtask dist` adds the version and the platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: workload-trace
spec:
  shortDescription: Trace why a workload or operator does not run
  description: |
    Follows an operator or workload that does not run down to its pods, and on
    to the node, volume, image, webhook or log line that is the cause.
    It reads a live cluster or a must-gather. It never writes.
  caveats: |
    For tab completion, run once:
      kubectl workload-trace setup
