//! The checks of `expiry`.

use triage_client::Answer;
use triage_health::{Code, Commands, Finding, Next, Objection, Subject};
use triage_plugin::{Check, CheckList, Checks, Context, Gap, Model, Needed};
use triage_text::{some_of, time};

use super::{nodes, requests};
use crate::catalogue::{
    CODES, RESTART_MAY_NEED_APPROVAL, RESTART_NEEDS_APPROVAL, SHUTDOWN_TOO_LONG,
};
use crate::evidence::expiry::ExpiryEvidence;
use crate::model::expiry::signers::LIMIT_SIGNER;
use crate::model::expiry::{Forecast, Restart};
use crate::needs;

const NAMED: usize = 3;
const NO_DATE: &str = "no issued CSR or signer shows its date. From a cluster, try `kubectl csr-audit expiry --probe`";

/// The command for the morning after.
pub fn after_restart(commands: &Commands) -> String {
    commands.plugin(["approve", "--allow=plausible", "--watch"])
}

/// What the checks of `expiry` look at.
pub struct Shutdown<'a> {
    pub forecast: &'a Forecast,
    pub evidence: &'a ExpiryEvidence,
}

impl Model for Shutdown<'static> {
    type Of<'a> = Shutdown<'a>;
}

pub static CHECKS: Checks<Shutdown> =
    Checks(&[&REQUESTS, &NODES, &CLIENT_EXPIRY, &SERVING_EXPIRY, &SHUTDOWN_LIMIT]);

static REQUESTS: Check<Shutdown> = Check {
    name: requests::CHECK.name,
    blind_spots: Some(CODES),
    needs: &[Needed::<Shutdown>::When(&[&needs::ISSUED_CSRS], |_, _| false)],
    ..Check::EMPTY
};
static NODES: Check<Shutdown> =
    Check { name: nodes::CHECK.name, needs: &[Needed::Always(&needs::KUBELETS)], ..Check::EMPTY };
static CLIENT_EXPIRY: Check<Shutdown> = Check {
    name: "client-expiry",
    summary: "expiry: when each node's client certificate expires",
    codes: &[&RESTART_NEEDS_APPROVAL, &RESTART_MAY_NEED_APPROVAL],
    blind_spots: Some(&[]),
    needs: &[Needed::<Shutdown>::Judged(
        &[&needs::SIGNER_BUNDLE, &needs::OPERATOR_SIGNER_BUNDLE, &needs::POOLS],
        |shutdown, _| Vec::from_iter(why_unknown(shutdown).map(Gap::new)),
    )],
    findings: restart,
    ..Check::EMPTY
};
static SERVING_EXPIRY: Check<Shutdown> = Check {
    name: "serving-expiry",
    summary: "expiry: when each node's serving certificate expires",
    needs: &[Needed::<Shutdown>::Judged(&[&needs::SERVED], serving_gaps)],
    ..Check::EMPTY
};
static SHUTDOWN_LIMIT: Check<Shutdown> = Check {
    name: "shutdown-limit",
    summary: "expiry: OpenShift's limit for a graceful shutdown",
    codes: &[&SHUTDOWN_TOO_LONG],
    needs: &[Needed::<Shutdown>::Judged(
        &[&needs::LIMIT_BUNDLE, &needs::VERSION, &needs::INFRASTRUCTURE],
        limit_gaps,
    )],
    findings: graceful_limit,
    ..Check::EMPTY
};

pub fn reports(code: &Code) -> bool {
    CHECKS.outlines().iter().any(|check| code.is_among(&check.codes))
}

fn restart(Shutdown { forecast, evidence }: &Shutdown, context: &Context) -> Vec<Finding> {
    let (code, verb) = match forecast.restart {
        Restart::NeedsApproval => (&RESTART_NEEDS_APPROVAL, "will"),
        Restart::Depends => (&RESTART_MAY_NEED_APPROVAL, "may"),
        Restart::Unattended | Restart::Unknown => return Vec::new(),
    };
    let headline =
        format!("Node certificates {verb} have expired by {}", time(forecast.restart_at));
    let message = format!("{headline}. Such a node does not work until its new CSRs are approved.");
    let (mut lines, waiting, nodes) = (Vec::new(), &forecast.waiting, forecast.worst_nodes());
    if !waiting.is_empty() {
        lines.push(format!("CSRs of {} already wait for approval", some_of(waiting, NAMED)));
    }
    if !nodes.is_empty() {
        lines.push(format!("this applies to {}", some_of(&nodes, NAMED)));
    }
    let login = if forecast.is_openshift {
        "logging in may not work then. Keep an admin's kubeconfig, or SSH access to a \
         control-plane host"
    } else {
        "a kubelet can ask for a new client certificate only with a valid bootstrap \
         kubeconfig. Without one, the node must join again"
    };
    // Where the CSRs cannot be read, the command needs another login or the cluster itself.
    let next = if evidence.csrs.missing().is_none() { Next::write } else { Next::template };
    let finding = Finding::new(code, "node-certificates", message)
        .evidence(lines)
        .evidence([login, "run the next command after the restart"])
        .suggest(next(after_restart(&context.commands)))
        .about(Subject::NodeCertificates, headline);
    vec![finding.only_objecting_to(Objection::Shutdown)]
}

fn graceful_limit(Shutdown { forecast, .. }: &Shutdown, _: &Context) -> Vec<Finding> {
    if !forecast.is_past_graceful_limit {
        return Vec::new();
    }
    let limit =
        forecast.graceful_limit.map_or("within a year".to_owned(), |at| format!("at {}", time(at)));
    let message = format!(
        "OpenShift supports a graceful restart only until {LIMIT_SIGNER} expires {limit}. After \
         that, approving CSRs may not be enough."
    );
    let finding = Finding::new(&SHUTDOWN_TOO_LONG, LIMIT_SIGNER, message)
        .suggest(Next::advice("Back up etcd, and start the cluster before that date."))
        .about(Subject::NodeCertificates, "The shutdown is longer than OpenShift supports");
    vec![finding.only_objecting_to(Objection::Shutdown)]
}

/// Why the restart cannot be judged for every node.
pub fn why_unknown(Shutdown { forecast, evidence }: &Shutdown) -> Option<String> {
    if forecast.is_whole {
        return None;
    }
    let undated = forecast.names_of(|node| node.client.is_none());
    let gap = if !undated.is_empty() {
        format!("the client certificate of {} is unknown: {NO_DATE}", some_of(&undated, NAMED))
    } else if let Some(why) = evidence.nodes.unknown() {
        format!("the Nodes are unknown: {why}")
    } else {
        "the cluster has no Nodes".to_owned()
    };
    if let Some(failed) = evidence.signer_bundles.iter().find_map(Answer::failed_read)
        && forecast.signers.is_empty()
        && !gap.contains(failed.reason())
    {
        return Some(format!("{gap} ({failed})"));
    }
    Some(gap)
}

fn serving_gaps(Shutdown { forecast, evidence }: &Shutdown, _: &Context) -> Vec<Gap> {
    let served = &evidence.served;
    let was_probed = served.failed_read().is_some() || served.first().is_some();
    if was_probed && let Some(why) = served.gap() {
        return vec![Gap::new(why)];
    }
    let undated = forecast.names_of(|node| node.serving.is_none());
    if undated.is_empty() {
        return Vec::new();
    }
    let nodes = some_of(&undated, NAMED);
    vec![Gap::new(format!("the serving certificate of {nodes} is unknown: {NO_DATE}"))]
}

fn limit_gaps(Shutdown { forecast, evidence }: &Shutdown, _: &Context) -> Vec<Gap> {
    if !forecast.is_openshift || evidence.lacks_signers() || forecast.graceful_limit.is_some() {
        return Vec::new();
    }
    vec![Gap::new(evidence.limit_bundle.gap().unwrap_or(format!("{LIMIT_SIGNER} was not found")))]
}
