//! The finding codes and the checks.

use triage::{Check, Code, Severity, Spec};

pub const SPEC: Spec = Spec {
    name: "upgrade-history",
    about: "Was an OpenShift update forced, what was waived, what blocks the next, and which \
            operator misbehaved?",
    examples: &[
        ("Every update, and what blocks the next", ""),
        ("The same from a must-gather, with who asked", "-f must-gather.tar.gz -f audit.log"),
        ("A gate before an update", "--to 4.18.5 --fail-on warning --require all"),
        ("What each operator did during one update", "timeline --update 4.18.5"),
        ("Keep the evidence of an update, for all operators", "record update.jsonl"),
        ("A page to share", "timeline -f update.jsonl -o html > timeline.html"),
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
    ],
    checks: &[&OPERATORS, &EVENTS, &POOLS, &UPDATES, &COVERAGE, &MESSAGES, &RECORDS],
};

pub const OPERATORS: Check =
    Check { name: "operators", summary: "The ClusterOperators' present status was read" };
pub const EVENTS: Check = Check { name: "events", summary: "The events were read" };
pub const POOLS: Check =
    Check { name: "pools", summary: "With --to: no machine config pool is paused" };
pub const UPDATES: Check =
    Check { name: "updates", summary: "The timeline knows when the install and the updates ran" };
pub const COVERAGE: Check =
    Check { name: "coverage", summary: "The timeline has evidence for all that was asked for" };
pub const MESSAGES: Check =
    Check { name: "messages", summary: "Every operator status message was understood" };
pub const RECORDS: Check =
    Check { name: "records", summary: "Every line of a ledger or log could be read and dated" };

pub const PRECONDITION_BLOCKING: Code = Code {
    name: "precondition-blocking",
    severity: Severity::Error,
    summary: "A precondition holds up the requested update, or the one given with --to",
    meaning: "The cluster-version operator checks preconditions before it accepts a release. Most \
              often an operator says Upgradeable=False, which stops minor updates; overrides stop \
              patch updates too. The cluster stays on its version until the cause is gone. Where \
              it is not known whether the rule applies to this hop, this is a warning.",
    action: "Fix what the message names. A requested update then starts by itself. Forcing skips \
             every precondition and the signature check, and may leave the cluster unsupported.",
};

pub const UPDATE_REFUSED: Code = Code {
    name: "update-refused",
    severity: Severity::Warning,
    summary: "The requested release could not be fetched, verified or loaded",
    meaning: "The request stands in the ClusterVersion's spec, but the update has not begun, and \
              the history may not show it. An image named by tag never verifies, and a cluster \
              without internet access needs the release's signature in a ConfigMap.",
    action: "Request the image by digest, supply its signature, or fix the mirror. `oc adm upgrade \
             --clear` withdraws the request.",
};

pub const UPDATE_FORCED: Code = Code {
    name: "update-forced",
    severity: Severity::Warning,
    summary: "An update was forced",
    meaning: "Force lets an update go on past a bad signature and past failed preconditions. The \
              history's `verified` speaks of the signature alone, so a verified update may have \
              been forced. The evidence says whether the cluster stated this or it is inferred.",
    action: "Check that what was waived did no harm, and tell support when you open a case. The \
             cluster erases its record of the waivers at the next request: keep it with `record`.",
};

pub const UPDATE_ABANDONED: Code = Code {
    name: "update-abandoned",
    severity: Severity::Info,
    summary: "An update was replaced by another before it completed",
    meaning: "Its history entry stays Partial. It need not have failed: someone asked for another \
              release while it ran. Up to early 4.10, a refused request left such an entry too.",
    action: "Nothing, if a later update completed.",
};

pub const UPDATE_UNFINISHED: Code = Code {
    name: "update-unfinished",
    severity: Severity::Warning,
    summary: "An update is failing, or with --to is still running",
    meaning: "The cluster is between two versions. Asking for another release now mixes a third \
              into them.",
    action: "Look at the operators that it waits on, and let it complete first.",
};

pub const TARGET_NOT_RECOMMENDED: Code = Code {
    name: "target-not-recommended",
    severity: Severity::Warning,
    summary: "With --to: the update has a known risk for this cluster, or is not offered",
    meaning: "The update service lists the target with a risk that applies or could not be \
              evaluated, or does not list it. The cluster does not block this; `oc adm upgrade` \
              asks for a flag.",
    action: "Read each risk, or choose a recommended version or another channel.",
};

pub const OPERATOR_UNHEALTHY: Code = Code {
    name: "operator-unhealthy",
    severity: Severity::Warning,
    summary: "With --to: an operator is Degraded or not Available",
    meaning: "No precondition stops the update, but it cannot complete until each operator is \
              Available and not Degraded.",
    action: "Fix the operator first, unless the update is the fix.",
};

pub const POOL_PAUSED: Code = Code {
    name: "pool-paused",
    severity: Severity::Warning,
    summary: "With --to: a machine config pool is paused",
    meaning: "Its nodes stay on the old release. That is intended in a canary or control-plane-only \
              update. A paused master pool stops the update from completing.",
    action: "Set spec.paused to false, unless the pause is part of the plan.",
};

pub const FORCE_LEFT_SET: Code = Code {
    name: "force-left-set",
    severity: Severity::Warning,
    summary: "With --to: spec.desiredUpdate.force is still true",
    meaning: "A patch that changes only the version or image inherits it, and that update then skips \
              the signature check and every precondition. `oc adm upgrade` sets the field anew.",
    action: "Set force to false before the next request, or with it.",
};

pub const VERSION_REPORTED_EARLY: Code = Code {
    name: "version-reported-early",
    severity: Severity::Warning,
    summary: "An operator reported its new version before it had rolled out",
    meaning: "An operator may report the new version only once all its operands run it. The \
              cluster-version operator ignores Progressing, so after an early report it moves on \
              while the rollout is still under way.",
    action: "Report it as a bug of that operator, with `timeline --operator NAME -o markdown`.",
};

pub const AVAILABLE_FLAPPED: Code = Code {
    name: "available-flapped",
    severity: Severity::Warning,
    summary: "An operator lost Available",
    meaning: "No operator should stop being Available in a normal update, even briefly, except on a \
              single node. What happens during an install, or before a new operator is first \
              Available, is not reported.",
    action: "Read the message for the cause. Losses of seconds while nodes reboot usually mean an \
             operand with one replica, or an operator that is too quick to say so.",
};

pub const WENT_DEGRADED: Code = Code {
    name: "went-degraded",
    severity: Severity::Warning,
    summary: "An operator went Degraded",
    meaning: "No operator should go Degraded in a normal update, and the update waits for one that \
              is. A change of the Degraded message alone does not count, nor does an install.",
    action: "Each line of the message starts with the controller that failed: look for it in the \
             operator's log.",
};
