# `cargo xtask dist` adds the version and the platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: fallback
spec:
  shortDescription: Explain failed OpenShift static pod revisions
  description: |
    Shows each control-plane node's running, target and failed static pod
    revision, why a rollout fell back or stalled, and the setting that is the
    likely cause. It can revert that setting.
    It reads a live cluster or a must-gather, and changes nothing by default.
  caveats: |
    For tab completion, run once:
      kubectl fallback setup
