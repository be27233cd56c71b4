//! The plugin's finding codes, and the operands that it knows.

mod operand;

pub use operand::Operand;
use triage_health::{Code, Severity};

pub static REVISION_FELL_BACK: Code = Code {
    name: "revision-fell-back",
    severity: Severity::Error,
    summary: "A new kube-apiserver revision did not become ready, and an older one runs",
    meaning: "The new revision was not ready after five minutes, so the startup monitor started \
        the last good one. The operator retries after 20, 40, 80 and then every 120 minutes. \
        On a single node, each retry is an API outage. The operator says \"rolled back to \
        revision N\", but N is the revision that failed. This is a warning while the \
        operator retries the same config.",
    action: "Undo the change that broke it. `revert` removes an override. For any other suspect, \
        the report names the resource to change. Use `redeploy` only if the config was not \
        the cause: it installs the same config.",
};

pub static INSTALLER_FAILED: Code = Code {
    name: "installer-failed",
    severity: Severity::Error,
    summary: "The latest revision could not be installed on a node",
    meaning: "The installer pod failed, or the static pod that it wrote failed. An installer only \
        copies the config, so no override is a suspect when it fails. The other nodes \
        wait for this one. From 4.8 the operator keeps retrying, first after 15 seconds and \
        then at most every 10 minutes.",
    action: "Read the end of the installer pod's log. The usual causes are the node's disk and \
        its network path to the API server. After you fix that, the next retry succeeds. \
        `redeploy` skips the wait.",
};

pub static ROLLOUT_STALLED: Code = Code {
    name: "rollout-stalled",
    severity: Severity::Error,
    summary: "A rollout makes no progress",
    meaning: "The operator updates one node at a time. A node that is not ready, or whose new pod \
        keeps crashing, blocks the others. Without a startup monitor, nothing falls back and \
        no failure is recorded. No later change reaches the nodes, not even a certificate \
        rotation.",
    action: "If a node is not ready, bring it back or remove it. If the pod crashes, remove the \
        suspect with `revert`. If there is no suspect, `redeploy` writes the revision's \
        files again.",
};

pub static UNSUPPORTED_OVERRIDE: Code = Code {
    name: "unsupported-override",
    severity: Severity::Warning,
    summary: "spec.unsupportedConfigOverrides is set",
    meaning: "Overrides are merged over the operator's config, and nothing validates them. Any \
        value blocks updates to the next minor version, even an empty map.",
    action: "Remove each override that you no longer need. Then remove the field itself.",
};

pub static POD_UNHEALTHY: Code = Code {
    name: "pod-unhealthy",
    severity: Severity::Warning,
    summary: "A static pod is unhealthy, but no rollout has failed or stalled",
    meaning: "The operator counts a node as done once its pod has been ready, and does not look \
        again. This pod is crashing, restarting, not ready, missing, on a node that is not \
        ready, or at another revision than the status says. Every container counts. A new pod that has only just started to crash \
        also gets this warning, because many recover.",
    action: "Check the pod and its node. The API has only a mirror of a static pod. The mirror is \
        out of date while the node is down, and deleting it restarts nothing.",
};

pub static OPERAND_DOWN: Code = Code {
    name: "operand-down",
    severity: Severity::Error,
    summary: "No node has a working pod of this operand",
    meaning: "On every node, the main container keeps crashing or has not been ready for five \
        minutes. The latest revision did become ready before, so the cause is probably not its \
        config.",
    action: "Read the log of the main container. Look for a cause that all nodes share, such as an \
        expired certificate or a load balancer.",
};

pub static CONFIG_REJECTED: Code = Code {
    name: "config-rejected",
    severity: Severity::Warning,
    summary: "The operator rejects a part of the cluster's config",
    meaning: "The operator reads settings from resources such as \
        apiserver.config.openshift.io/cluster. It cannot use one of them, so that setting does \
        not reach the nodes. The nodes can still be at the latest revision.",
    action: "Fix the setting that the condition names. The operator then continues by itself.",
};

pub static REVISION_BLOCKED: Code = Code {
    name: "revision-blocked",
    severity: Severity::Warning,
    summary: "The operator cannot create a new revision",
    meaning: "The operator is Unmanaged, or it cannot render or copy its config. One cause is an \
        override in which a flag's value is not a list. Another is an etcd member that is \
        down. The nodes keep their revision, and \
        no change reaches them.",
    action: "Fix the error in the condition, or set spec.managementState to Managed. `revert` \
        removes an override that the operator rejects.",
};

pub static STALE_CONDITION: Code = Code {
    name: "stale-condition",
    severity: Severity::Info,
    summary: "The operator is Degraded because of a fault that is over",
    meaning: "After a fallback or a failed installer, the condition can stay for some minutes \
        when the node is well again. The operator also expects a static pod on each node that \
        has a finished installer pod, even after the node is removed. No rollout waits for either.",
    action: "Wait for the condition to clear. For a removed node, delete its leftover installer \
        pods.",
};

pub static CODES: &[&Code] = &[
    &REVISION_FELL_BACK,
    &INSTALLER_FAILED,
    &ROLLOUT_STALLED,
    &UNSUPPORTED_OVERRIDE,
    &POD_UNHEALTHY,
    &OPERAND_DOWN,
    &CONFIG_REJECTED,
    &REVISION_BLOCKED,
    &STALE_CONDITION,
    &triage_health::OPERATOR_DOWN,
    &triage_health::UNEXPLAINED_CONDITION,
];
