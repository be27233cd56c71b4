//! The plugin's name, its finding codes and checks, and the operands that it knows.

mod operand;

pub use operand::Operand;
use triage::{Check, Code, Severity, Spec};

pub static SPEC: Spec = Spec {
    name: "fallback",
    about: "Did a control-plane node fall back to an older revision, and why?",
    examples: &[
        ("Which revision runs on each node, and what broke the latest", ""),
        ("The same from a must-gather", "-f must-gather.tar.gz"),
        ("What differs between two revisions of etcd", "diff 7 8 --operand etcd"),
        ("Remove the override that broke it, and wait until all is well", "revert --wait"),
        ("Get that as a kubectl command, from a dump", "revert --dry-run -f must-gather/"),
        ("Wait for a rollout to finish", "wait --timeout 20m"),
    ],
    formats: &[],
    codes: CODES,
    checks: CHECKS,
};

pub static REVISION_FELL_BACK: Code = Code {
    name: "revision-fell-back",
    severity: Severity::Error,
    summary: "A new kube-apiserver revision did not become ready, and an older one runs",
    meaning: "The startup monitor gave the new revision five minutes, then started the last good \
        one. The operator installs the failed revision again after 20, 40, 80 and then every 120 \
        minutes, and on a single node each attempt is an API outage. Its message \"rolled back to \
        revision N\" names the revision that failed, not the one that runs. This is a warning \
        while the same config is being tried again.",
    action: "Take back the change that broke it: `revert` removes an override, and the report \
        names the resource for any other suspect. Forcing a redeployment installs the same fault, \
        so use `redeploy` only if the config was not the cause.",
};

pub static INSTALLER_FAILED: Code = Code {
    name: "installer-failed",
    severity: Severity::Error,
    summary: "The latest revision could not be installed on a node",
    meaning: "The pod that copies a revision to the node failed, or the static pod that it wrote \
        did. The other nodes wait behind this one. From 4.8 the operator tries again, after 15 \
        seconds at first and at most 10 minutes, and never gives up.",
    action: "Read the installer's last lines: the cause is usually the node's disk or its route \
        to the API. Once that is mended the next retry succeeds, and `redeploy` skips the wait.",
};

pub static ROLLOUT_STALLED: Code = Code {
    name: "rollout-stalled",
    severity: Severity::Error,
    summary: "A rollout is not moving",
    meaning: "Nodes take a revision one at a time, so one that is down, or whose new pod keeps \
        crashing, holds up the others. Without a startup monitor nothing falls back and no failure \
        is recorded. No later change reaches the nodes, certificate rotations included.",
    action: "If a node is down, bring it back or remove it: a new revision would wait for it too. \
        If the pod crashes, take back the suspect with `revert`; with no suspect, `redeploy` \
        writes the revision's files again.",
};

pub static UNSUPPORTED_OVERRIDE: Code = Code {
    name: "unsupported-override",
    severity: Severity::Warning,
    summary: "spec.unsupportedConfigOverrides is set",
    meaning: "Overrides are merged over the operator's config without validation. Any value, \
        even an empty map, blocks updates to the next minor version.",
    action: "Remove each override that is no longer needed, and then the field itself.",
};

pub static POD_UNHEALTHY: Code = Code {
    name: "pod-unhealthy",
    severity: Severity::Warning,
    summary: "A static pod is unwell, though no rollout has failed or stalled",
    meaning: "The operator counts a node as done once its pod has been ready, whatever happens \
        later. This pod is crashing, not ready, missing, on a node that is down, or of another \
        revision than the status says. A pod that has only just begun to crash in a rollout is \
        reported so too, as many recover.",
    action: "Look at the pod and its node. The API holds only a mirror of a static pod, which is \
        stale while the node is down, and deleting it restarts nothing.",
};

pub static REVISION_BLOCKED: Code = Code {
    name: "revision-blocked",
    severity: Severity::Warning,
    summary: "The operator cannot make a new revision",
    meaning: "The operator is unmanaged, or fails to render or copy its config, as when a flag's \
        value in an override is not a list. The nodes keep their revision, and no change reaches \
        them.",
    action: "Mend what the condition names, or set spec.managementState to Managed.",
};

pub static STALE_CONDITION: Code = Code {
    name: "stale-condition",
    severity: Severity::Info,
    summary: "The operator is Degraded about a node that it no longer manages",
    meaning: "The operator expects a static pod on each node that has a finished installer pod, \
        even after the node was removed. No rollout waits for that node.",
    action: "Delete the removed node's leftover installer pods.",
};

static CODES: &[&Code] = &[
    &REVISION_FELL_BACK,
    &INSTALLER_FAILED,
    &ROLLOUT_STALLED,
    &UNSUPPORTED_OVERRIDE,
    &POD_UNHEALTHY,
    &REVISION_BLOCKED,
    &STALE_CONDITION,
];

pub static OPERATORS: Check =
    Check { name: "operators", summary: "Each operator's resource was read" };
pub static PODS: Check =
    Check { name: "pods", summary: "The static pods confirm what runs on each node" };
pub static REVISIONS: Check =
    Check { name: "revisions", summary: "The revisions that matter could be compared" };

static CHECKS: &[&Check] = &[&OPERATORS, &PODS, &REVISIONS];
