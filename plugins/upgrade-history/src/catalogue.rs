//! The finding codes.

use triage_health::hosted::HOSTED_CLUSTER_UNHEALTHY;
pub use triage_health::node::NODE_NOT_READY;
pub use triage_health::operator::OPERATOR_UNHEALTHY;
use triage_health::{Code, Severity};

/// In the order of `explain`. A code that a check declares need not be here.
pub static CODES: &[&Code] = &[
    &UPDATE_STALLED,
    &UPDATE_SLOW,
    &NODE_STUCK,
    &NODE_NOT_READY,
    &triage_health::NO_READY_WORKER,
    &NODE_IN_NO_POOL,
    &POOL_DEGRADED,
    &POOL_HALTED,
    &DRAIN_WILL_BLOCK,
    &CLUSTER_VERSION_FAILING,
    &HOSTED_CLUSTER_UNHEALTHY,
    &HOSTED_CLUSTER_HELD,
    &NODE_POOL_SKEW,
    &UPDATES_UNAVAILABLE,
    &STATUS_DISAGREES,
    &triage_health::OPERATOR_DOWN,
    &triage_health::UNEXPLAINED_CONDITION,
    &UNSUPPORTED_HOP,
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
];

pub const UPDATE_STALLED: Code = Code {
    name: "update-stalled",
    severity: Severity::Error,
    summary: "An update or an install is stuck",
    meaning: "It is not expected to end without help. The message names the deepest cause that the \
              evidence shows: an operator, a pool, a node, a pod or a disruption budget. An update \
              is not over while pools are behind, even if the history says Completed.",
    action: "Fix the cause that the message names. The update then goes on by itself. Force, or \
             another release, does not help a stuck node.",
};

pub const UPDATE_SLOW: Code = Code {
    name: "update-slow",
    severity: Severity::Warning,
    summary: "An update or an install takes longer than it should",
    meaning: "One operator or node takes long, or the whole takes much longer than this cluster's \
              earlier updates. Nothing shows yet that it cannot end by itself.",
    action: "Look at what it waits on. Run the plugin again in some minutes.",
};

pub const NODE_STUCK: Code = Code {
    name: "node-stuck",
    severity: Severity::Error,
    summary: "A node cannot drain, or cannot take its configuration",
    meaning: "Its machine config daemon reports an error, or its drain or restart does not end. \
              Its pool cannot finish. Worker nodes with the same error share one finding, whose \
              object is their pool.",
    action: "For a disruption budget, add a replica, make its other pods ready, or ask its \
             owner. Never relax one that an operator manages. For a pod that does not terminate, check its finalizers. For \
             another error, fix what it names. The daemon tries again by itself.",
};

pub const NODE_IN_NO_POOL: Code = Code {
    name: "node-in-no-pool",
    severity: Severity::Warning,
    summary: "Several custom pools select a node, so none updates it",
    meaning: "The machine config operator leaves such a node out of every pool, even if it is a \
              control plane node. The pools look healthy, and the node keeps its old release. This \
              is an error with --to.",
    action: "Remove a role label from the node, or narrow a pool's nodeSelector, so that one custom \
             pool selects it.",
};

pub const POOL_DEGRADED: Code = Code {
    name: "pool-degraded",
    severity: Severity::Error,
    summary: "A machine config pool or a NodePool is degraded",
    meaning: "One of its nodes fails, or its configuration cannot be rendered. No update completes \
              while a machine config pool is degraded, and a minor update does not start.",
    action: "Fix the node or the MachineConfig that the message names.",
};

pub const POOL_HALTED: Code = Code {
    name: "pool-halted",
    severity: Severity::Warning,
    summary: "A pool does not update its nodes, and reports no error",
    meaning: "A node that is cordoned or not ready, or has DiskPressure or no network, counts \
              against maxUnavailable, which is 1 by default. The pool then waits, and is not \
              degraded. This is also reported for a pool that would halt: with --to, or if a \
              cordon is the cause. With --to it is an error. It is \
              reported too if a pool has room, and none of its nodes has changed for a long time.",
    action: "Uncordon the node if the work on it is done, repair it, or remove it. For a worker \
             pool, you can also raise spec.maxUnavailable. If the pool has room, check the \
             machine config controller and the node's daemon.",
};

pub const STATUS_DISAGREES: Code = Code {
    name: "status-disagrees",
    severity: Severity::Warning,
    summary: "An object's status does not fit the others, though nothing is being updated",
    meaning: "An operator reports an older version than the cluster. Or a pool counts nodes that \
              are degraded or not ready, and the Nodes show none. Or a Node says Ready, and its \
              kubelet has not reported for an hour in which the other kubelets have.",
    action: "Check that the controller that writes this status runs. If you gave files, check \
             that they are of one time.",
};

pub const DRAIN_WILL_BLOCK: Code = Code {
    name: "drain-will-block",
    severity: Severity::Warning,
    summary: "A pod disruption budget will stall an update",
    meaning: "The budget wants all of its pods healthy, cannot count them, shares them with \
              another budget, or has allowed no eviction for an hour. The cluster does not check \
              this before an update. It stalls hours later, when a node with such a pod drains. \
              This is an error with --to, and only info while nothing is updated.",
    action: "Do what the finding says for that budget. Never relax one that an operator manages: \
             it may be closed to protect data.",
};

pub const CLUSTER_VERSION_FAILING: Code = Code {
    name: "cluster-version-failing",
    severity: Severity::Warning,
    summary: "The ClusterVersion has Failing=True, and no update runs",
    meaning: "The cluster-version operator cannot keep the cluster at its release. Usually an \
              operator is unhealthy, or a manifest cannot be applied. While an update runs, this is \
              update-unfinished.",
    action: "Fix what the message names.",
};

pub const HOSTED_CLUSTER_HELD: Code = Code {
    name: "hosted-cluster-held",
    severity: Severity::Error,
    summary: "With --to: HyperShift would not start the update",
    meaning: "The HostedCluster is paused by spec.pausedUntil. Or its ValidConfiguration, \
              SupportedHostedCluster or ValidReleaseImage is False.",
    action: "End the pause when its work is done, or fix what the condition's message names.",
};

pub const NODE_POOL_SKEW: Code = Code {
    name: "node-pool-skew",
    severity: Severity::Error,
    summary: "With --to: a NodePool would be too far behind its control plane",
    meaning: "A NodePool may be up to three minor versions behind. Nothing refuses an update that \
              leaves it further behind, and that is not supported.",
    action: "Update the NodePool first.",
};

pub const UPDATES_UNAVAILABLE: Code = Code {
    name: "updates-unavailable",
    severity: Severity::Warning,
    summary: "The cluster cannot retrieve its list of updates",
    meaning: "The cluster does not learn of new releases or of their risks. This is only info if \
              it has no channel, as is usual for a disconnected cluster.",
    action: "Set a channel that has this version, or fix the way to the update service. On a \
             disconnected cluster, clear spec.channel.",
};

pub const UNSUPPORTED_HOP: Code = Code {
    name: "unsupported-hop",
    severity: Severity::Error,
    summary: "With --to: the version is older, or skips a minor version",
    meaning: "OpenShift supports neither. Older releases do not refuse such an update, so this is \
              an error whether or not a precondition would fail. 5.0 may follow 4.22 and later.",
    action: "Update one minor version at a time.",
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
    summary: "The requested release could not be retrieved, verified or loaded",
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
    severity: Severity::Error,
    summary: "With --to: the update has a known risk for this cluster, or is not offered",
    meaning: "The update service does not list this version, or lists it with a risk. That risk \
              applies to this cluster, or could not be evaluated. The cluster does not block such \
              an update, but `oc adm upgrade` needs an extra flag. This is only info if the cluster has \
              no list of updates.",
    action: "Choose a recommended version or another channel. To accept a risk that you have read, \
             ignore this code.",
};

pub const POOL_PAUSED: Code = Code {
    name: "pool-paused",
    severity: Severity::Warning,
    summary: "A machine config pool or a NodePool is paused",
    meaning: "The pool's nodes stay on the old release. That is intended in a canary or \
              control-plane-only update. If the master pool is paused, the update cannot complete, \
              so that is an error with --to.",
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

/// The codes that only `timeline` looks for.
pub const TIMELINE_CODES: [&Code; 5] = [
    &AVAILABLE_FLAPPED,
    &NODE_WENT_UNHEALTHY,
    &POOL_WENT_DEGRADED,
    &VERSION_REPORTED_EARLY,
    &WENT_DEGRADED,
];
