//! The JSON shape and the first line of `expiry`.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use triage_plugin::{Checked, Context, Report};
use triage_text::{count, duration, some_of, time};

use crate::checks::expiry::{self as checks, Shutdown};
use crate::evidence::expiry::ExpiryEvidence;
use crate::model::expiry::signers::Signer;
use crate::model::expiry::{Forecast, NodeExpiry, Restart};

/// When the node certificates expire, and whether the cluster comes back by itself.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Expiry {
    /// What a restart at `restartAt` needs. It is that of the worst node.
    pub restart: Restart,
    /// `asOf` plus `--off-for`.
    pub restart_at: Timestamp,
    /// The first time at which a node certificate can expire. A restart before it is unattended.
    /// Null unless the client certificate of every node has a date.
    pub first_expiry: Option<Timestamp>,
    /// OpenShift supports a graceful restart until this time.
    pub graceful_limit: Option<Timestamp>,
    /// The command that approves the CSRs of nodes whose certificates have expired.
    pub after_restart: String,
    /// OpenShift's signers of node certificates. The first to expire comes first.
    pub signers: Vec<Signer>,
    pub nodes: Vec<NodeExpiry>,
}

pub fn build(
    evidence: &ExpiryEvidence,
    off_for: Option<Duration>,
    context: &Context,
) -> Report<Expiry> {
    let off_for = off_for.map(|span| span.try_into().unwrap_or(SignedDuration::MAX));
    let forecast = Forecast::of(evidence, context.as_of, off_for.unwrap_or_default());
    let shutdown = Shutdown { forecast: &forecast, evidence };
    let Checked { findings, skipped } = checks::CHECKS.run(&shutdown, context);
    let unknown = checks::why_unknown(&shutdown);
    let summary = match (forecast.restart, &unknown) {
        (Restart::Unknown, Some(why)) => {
            format!("Cannot tell whether the nodes come back by themselves: {why}.")
        }
        _ => summary(&forecast, off_for, context.as_of),
    };
    let body = Expiry {
        restart: forecast.restart,
        restart_at: forecast.restart_at,
        first_expiry: if forecast.is_whole { forecast.first_known } else { None },
        graceful_limit: forecast.graceful_limit,
        after_restart: checks::after_restart(&context.commands),
        signers: forecast.signers,
        nodes: forecast.nodes,
    };
    let report = Report::new(context, summary, body, findings, skipped);
    match unknown {
        Some(why) => report.unanswered_without_error(why),
        None => report,
    }
}

fn summary(forecast: &Forecast, off_for: Option<SignedDuration>, now: Timestamp) -> String {
    let when = off_for.map_or("now".to_owned(), |span| format!("after {}", duration(span)));
    let nodes = match forecast.worst_nodes().len() {
        0 => "nodes".to_owned(),
        some => format!("{some} of {}", count(forecast.nodes.len(), "node")),
    };
    let answer = match forecast.restart {
        Restart::NeedsApproval => format!("A restart {when} needs CSRs approved, for {nodes}."),
        Restart::Depends => format!("A restart {when} may need CSRs approved, for {nodes}."),
        _ => format!("A restart {when} needs no CSR approved."),
    };
    if !forecast.waiting.is_empty() {
        let waiting = some_of(&forecast.waiting, 3);
        return format!("{answer} CSRs of {waiting} already wait for approval.");
    }
    match forecast.first_known {
        Some(first) if first <= now => {
            format!("{answer} The last safe start was before {}.", time(first))
        }
        Some(first) if forecast.is_whole => format!(
            "{answer} The last safe start is before {}, in {}.",
            time(first),
            duration(first.duration_since(now))
        ),
        _ => answer,
    }
}
