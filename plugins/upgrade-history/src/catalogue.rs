//! The finding codes and the checks.

use triage::{Check, Code, Severity, Spec};

pub const SPEC: Spec = Spec {
    name: "upgrade-history",
    about: "Was an OpenShift update forced, which checks did it bypass, what blocks the next \
            update, and what did each operator do?",
    examples: &[
        ("List every update, and what blocks the next one", ""),
        (
            "Read a must-gather, and show who requested each update",
            "-f must-gather.tar.gz -f audit.log",
        ),
        ("Check the cluster before an update", "--to 4.18.5 --fail-on warning --require all"),
        ("Show what each operator did during one update", "timeline --update 4.18.5"),
        ("Record every operator during an update", "record update.jsonl"),
        ("Write the timeline as a web page", "timeline -f update.jsonl -o html > timeline.html"),
    ],
    formats: &["markdown", "html"],
    codes: &[
        &PRECONDITION_BLOCKING,
        &UPDATE_REFUSED,
        &UPDATE_FORCED,
        &UPDATE_ABANDONED,
        &UPDATE_UNFINISHED,
        &TARGET_NOT_RECOMMENDED,
        &OPERATOR_UNHEALTHY,
        &POOL_PAUSED,
        &FORCE_LEFT_SET,
        &VERSION_REPORTED_EARLY,
        &AVAILABLE_FLAPPED,
        &WENT_DEGRADED,
        &NODE_WENT_UNHEALTHY,
        &POOL_WENT_DEGRADED,
    ],
    checks: &[&OPERATORS, &EVENTS, &NODES, &POOLS, &OPERATOR_LOGS, &UPDATES, &COVERAGE, &MESSAGES, &RECORDS],
};

pub const OPERATORS: Check =
    Check { name: "operators", summary: "The ClusterOperators' current status was read" };
pub const EVENTS: Check = Check { name: "events", summary: "The events were read" };
pub const POOLS: Check =
    Check { name: "pools", summary: "With --to: no machine config pool is paused" };
pub const NODES: Check = Check { name: "nodes", summary: "The Nodes were read" };
pub const OPERATOR_LOGS: Check =
    Check { name: "logs", summary: "The timeline could read the operators' logs that it asked for" };
pub const UPDATES: Check =
    Check { name: "updates", summary: "The timeline knows when the install and the updates ran" };
pub const COVERAGE: Check = Check {
    name: "coverage",
    summary: "The timeline has data for every operator and the whole time range",
};
pub const MESSAGES: Check =
    Check { name: "messages", summary: "Every operator status message was understood" };
pub const RECORDS: Check = Check {
    name: "records",
    summary: "Every line of a ledger or log could be read and has a time",
};

pub const PRECONDITION_BLOCKING: Code = Code {
    name: "precondition-blocking",
    severity: Severity::Error,
    summary: "A precondition blocks the requested update, or the one given with --to",
    meaning: "The cluster-version operator checks preconditions before it accepts a release. \
              Usually an operator has Upgradeable=False, which blocks minor updates. Overrides in \
              the ClusterVersion block patch updates too. The cluster stays on its version until \
              the cause is fixed. This is only a warning if the precondition may not apply to this \
              update.",
    action: "Fix what the message names. A requested update then starts by itself. Force bypasses \
             every precondition and the signature check, and may leave the cluster unsupported.",
};

pub const UPDATE_REFUSED: Code = Code {
    name: "update-refused",
    severity: Severity::Warning,
    summary: "The requested release could not be downloaded, verified or loaded",
    meaning: "The ClusterVersion's spec still requests the release. The update has not started, \
              and the history may not show it. An image named by tag cannot be verified. A \
              disconnected cluster needs the release's signature in a ConfigMap.",
    action: "Request the image by digest, add its signature, or fix the mirror. `oc adm upgrade \
             --clear` cancels the request.",
};

pub const UPDATE_FORCED: Code = Code {
    name: "update-forced",
    severity: Severity::Warning,
    summary: "An update was forced",
    meaning: "Force lets an update start although the signature check or a precondition fails. The \
              history's `verified` field is only about the signature, so a verified update may \
              have been forced. The finding says whether the cluster stated this, or it is \
              inferred.",
    action: "Check that the bypassed checks caused no harm. Tell support when you open a case. The \
             cluster deletes its record of them at the next update request, so save it with \
             `record`.",
};

pub const UPDATE_ABANDONED: Code = Code {
    name: "update-abandoned",
    severity: Severity::Info,
    summary: "An update was replaced by another before it completed",
    meaning: "Someone requested another release while this update ran. Its history entry stays \
              Partial. This does not mean that it failed. Up to early 4.10, a refused request also \
              left such an entry.",
    action: "Nothing, if a later update completed.",
};

pub const UPDATE_UNFINISHED: Code = Code {
    name: "update-unfinished",
    severity: Severity::Warning,
    summary: "An update is failing. With --to: an update is still running",
    meaning: "The cluster is between two versions. If you request another release now, the cluster \
              runs parts of three.",
    action: "Check the operators that the update waits on. Let it complete first.",
};

pub const TARGET_NOT_RECOMMENDED: Code = Code {
    name: "target-not-recommended",
    severity: Severity::Warning,
    summary: "With --to: the update has a known risk for this cluster, or is not offered",
    meaning: "The update service does not list this version, or lists it with a risk. That risk \
              applies to this cluster, or could not be evaluated. The cluster does not block such \
              an update, but `oc adm upgrade` needs an extra flag.",
    action: "Read each risk, or choose a recommended version or another channel.",
};

pub const OPERATOR_UNHEALTHY: Code = Code {
    name: "operator-unhealthy",
    severity: Severity::Warning,
    summary: "With --to: an operator is Degraded or not Available",
    meaning: "This does not stop an update from starting. But the update cannot complete until \
              every operator is Available and not Degraded.",
    action: "Fix the operator first, unless the update is the fix.",
};

pub const POOL_PAUSED: Code = Code {
    name: "pool-paused",
    severity: Severity::Warning,
    summary: "With --to: a machine config pool is paused",
    meaning: "The pool's nodes stay on the old release. That is intended in a canary or \
              control-plane-only update. If the master pool is paused, the update cannot complete.",
    action: "Set spec.paused to false, unless the pause is part of the plan.",
};

pub const FORCE_LEFT_SET: Code = Code {
    name: "force-left-set",
    severity: Severity::Warning,
    summary: "With --to: spec.desiredUpdate.force is still true",
    meaning: "A patch that changes only the version or image keeps force set. That update then \
              bypasses the signature check and every precondition. `oc adm upgrade` is safe, \
              because it sets the field each time.",
    action: "Set force to false before the next update request, or in it.",
};

pub const VERSION_REPORTED_EARLY: Code = Code {
    name: "version-reported-early",
    severity: Severity::Warning,
    summary: "An operator reported its new version before its rollout ended",
    meaning: "An operator must report the new version only when all its operands run it. The \
              cluster-version operator ignores Progressing. After an early report, it continues \
              the update while the rollout still runs.",
    action: "Report a bug against that operator. Attach the output of `timeline --operator NAME -o \
             markdown`.",
};

pub const AVAILABLE_FLAPPED: Code = Code {
    name: "available-flapped",
    severity: Severity::Warning,
    summary: "An operator became unavailable",
    meaning: "Every operator should stay Available during a normal update, except on a single-node \
              cluster. The install does not count. Nor does the time before a new operator is \
              first Available.",
    action: "Read the message for the cause. If it lasts only seconds while nodes reboot, an \
             operand probably has one replica, or the operator reports Available=False too \
             quickly.",
};

pub const WENT_DEGRADED: Code = Code {
    name: "went-degraded",
    severity: Severity::Warning,
    summary: "An operator became Degraded",
    meaning: "No operator should become Degraded during a normal update. The update waits for a \
              Degraded operator. The install does not count. Nor does a change of only the \
              Degraded message.",
    action: "Each line of the message starts with the controller that failed. Search for that name \
             in the operator's log.",
};

pub const NODE_WENT_UNHEALTHY: Code = Code {
    name: "node-went-unhealthy",
    severity: Severity::Warning,
    summary: "A node was NotReady, or could not apply its configuration",
    meaning: "The timeline shows the node NotReady, or its machine config daemon Degraded. The \
              install does not count. Nor does NotReady for up to 30 minutes while the node \
              reboots in its update, joins the cluster or leaves it.",
    action: "Read the message for the cause. If the node has not recovered, run the plugin with no \
             subcommand to see what it holds up.",
};

pub const POOL_WENT_DEGRADED: Code = Code {
    name: "pool-went-degraded",
    severity: Severity::Warning,
    summary: "A machine config pool became Degraded",
    meaning: "A node of the pool could not apply its configuration, or the configuration could not \
              be rendered. An update waits for a Degraded pool. The install does not count.",
    action: "The message names the node or the MachineConfig that failed. Start there.",
};
