//! The findings and skipped checks of `expiry`.

use triage_client::Answer;
use triage_health::{Commands, Finding, Next, Objection, Subject};
use triage_plugin::Skipped;
use triage_text::{some_of, time};

use crate::catalogue::{
    CLIENT_EXPIRY, NODES, REQUESTS, RESTART_MAY_NEED_APPROVAL, RESTART_NEEDS_APPROVAL,
    SERVING_EXPIRY, SHUTDOWN_LIMIT, SHUTDOWN_TOO_LONG,
};
use crate::evidence::expiry::ExpiryEvidence;
use crate::model::expiry::signers::LIMIT_SIGNER;
use crate::model::expiry::{Forecast, NodeExpiry, Restart};

const NAMED: usize = 3;
const NO_DATE: &str = "no issued CSR or signer shows its date. From a cluster, try `kubectl csr-audit expiry --probe`";

/// The command for the morning after.
pub fn after_restart(commands: &Commands) -> String {
    commands.plugin(["approve", "--allow=plausible", "--watch"])
}

pub fn findings(
    forecast: &Forecast,
    evidence: &ExpiryEvidence,
    commands: &Commands,
) -> Vec<Finding> {
    // Where the CSRs cannot be read, the command needs another login or the cluster itself.
    let next = if evidence.csrs.missing().is_none() { Next::write } else { Next::template };
    restart(forecast, next(after_restart(commands)))
        .into_iter()
        .chain(graceful_limit(forecast))
        .map(|finding| finding.only_objecting_to(Objection::Shutdown))
        .collect()
}

fn restart(forecast: &Forecast, next: Next) -> Option<Finding> {
    let (code, verb) = match forecast.restart {
        Restart::NeedsApproval => (&RESTART_NEEDS_APPROVAL, "will"),
        Restart::Depends => (&RESTART_MAY_NEED_APPROVAL, "may"),
        Restart::Unattended | Restart::Unknown => return None,
    };
    let at = time(forecast.restart_at);
    let message = format!(
        "Node certificates {verb} have expired by {at}. Such a node does not work until its new \
         CSRs are approved."
    );
    let nodes = forecast.nodes_with(forecast.restart);
    let login = match forecast.is_openshift {
        true => {
            "logging in may not work then. Keep an admin's kubeconfig, or SSH access to a \
             control-plane host"
        }
        false => {
            "a kubelet can ask for a new client certificate only with a valid bootstrap \
             kubeconfig. Without one, the node must join again"
        }
    };
    let waiting = &forecast.waiting;
    let evidence = [
        (!waiting.is_empty())
            .then(|| format!("CSRs of {} already wait for approval", some_of(waiting, NAMED))),
        (!nodes.is_empty()).then(|| format!("this applies to {}", some_of(&nodes, NAMED))),
        Some(login.to_owned()),
        Some("run the next command after the restart".to_owned()),
    ];
    Some(
        Finding::new(code, "node-certificates", message)
            .evidence(evidence.into_iter().flatten())
            .suggest(next)
            .about(
                Subject::NodeCertificates,
                format!("Node certificates {verb} have expired by {at}"),
            ),
    )
}

fn graceful_limit(forecast: &Forecast) -> Option<Finding> {
    let limit =
        forecast.graceful_limit.map_or("within a year".to_owned(), |at| format!("at {}", time(at)));
    let message = format!(
        "OpenShift supports a graceful restart only until {LIMIT_SIGNER} expires {limit}. After \
         that, approving CSRs may not be enough."
    );
    forecast.is_past_graceful_limit.then(|| {
        Finding::new(&SHUTDOWN_TOO_LONG, LIMIT_SIGNER, message)
            .suggest(Next::advice("Back up etcd, and start the cluster before that date."))
            .about(Subject::NodeCertificates, "The shutdown is longer than OpenShift supports")
    })
}

/// Why the restart cannot be judged.
pub fn why_unknown(forecast: &Forecast, evidence: &ExpiryEvidence) -> String {
    let undated = lacking(forecast, |node| node.client.is_none());
    let gap = match (undated, evidence.nodes.unknown()) {
        (Some(nodes), _) => format!("the client certificate of {nodes} is unknown: {NO_DATE}"),
        (None, Some(why)) => format!("the Nodes are unknown: {why}"),
        (None, None) => "the cluster has no Nodes".to_owned(),
    };
    match failed_read(&evidence.signer_bundles) {
        Some(why) if forecast.signers.is_empty() && !gap.contains(why) => format!("{gap} ({why})"),
        _ => gap,
    }
}

fn lacking(forecast: &Forecast, lacks: impl Fn(&NodeExpiry) -> bool) -> Option<String> {
    let names = Vec::from_iter(forecast.nodes.iter().filter(|it| lacks(it)).map(|it| &it.name));
    (!names.is_empty()).then(|| some_of(&names, NAMED))
}

fn failed_read<T>(answers: &[Answer<T>]) -> Option<&str> {
    answers.iter().find_map(Answer::failed_read).map(|missing| missing.reason())
}

pub fn skipped(forecast: &Forecast, evidence: &ExpiryEvidence) -> Vec<Skipped> {
    let serving = evidence.served.failed_read().map(ToString::to_string);
    let serving =
        serving.or_else(|| evidence.served.first().and(evidence.served.gap())).or_else(|| {
            let nodes = lacking(forecast, |node| node.serving.is_none())?;
            Some(format!("the serving certificate of {nodes} is unknown: {NO_DATE}"))
        });
    let lacks_limit =
        forecast.is_openshift && !evidence.lacks_signers() && forecast.graceful_limit.is_none();
    let gaps = [
        (&REQUESTS, evidence.csrs.failed_read().map(ToString::to_string)),
        (&NODES, evidence.nodes.unknown().map(str::to_owned)),
        (&CLIENT_EXPIRY, (!forecast.is_whole).then(|| why_unknown(forecast, evidence))),
        (&SERVING_EXPIRY, serving),
        (
            &SHUTDOWN_LIMIT,
            lacks_limit.then(|| {
                evidence.limit_bundle.gap().unwrap_or(format!("{LIMIT_SIGNER} was not found"))
            }),
        ),
    ];
    gaps.into_iter().filter_map(|(check, why)| Some(Skipped::new(check, why?))).collect()
}
