//! The JSON shape and the first line of each report.

pub mod health;
mod inspection;
mod problem;
mod summary;
pub mod timeline;

pub use inspection::{Inspection, UpdateReport};
use triage_client::Error;
use triage_health::Finding;
use triage_plugin::{Checked, Context, Report};
use triage_text as text;

use crate::args::{HostedName, Target};
use crate::checks::{self, gaps};
use crate::evidence::HistoryEvidence;
use crate::model::cluster::Cluster;
use crate::model::hosted::{self, Choice};
use crate::model::inputs::Inputs;

pub fn build(
    evidence: HistoryEvidence,
    target: Option<&Target>,
    wanted: Option<&HostedName>,
    context: &Context,
) -> Result<Report<Inspection>, Error> {
    let HistoryEvidence { own, drains, hosted, deployments } = evidence;
    let reason = match hosted::choose(&hosted, wanted, &own) {
        Choice::Own(others) => {
            let inputs = Inputs::of(own, context)?;
            let cluster = Cluster::of(&inputs, &drains, &deployments, None, target, context);
            let mut report = of_cluster(&cluster, context);
            report.body.other_hosted = others;
            return Ok(report);
        }
        Choice::Hosted(hosted) => {
            // The drains and Deployments of a management cluster say nothing of a hosted one.
            let (inputs, drains) = (Inputs::of(hosted.narrow(own), context)?, Default::default());
            let cluster = Cluster::of(&inputs, &drains, &[], Some(&hosted), target, context);
            let mut report = of_cluster(&cluster, context);
            report.cluster.id.clone_from(&hosted.cluster.spec.cluster_id);
            report.cluster.name = Some(hosted.id());
            report.cluster.version =
                report.body.updates.first().map(|update| update.label().into());
            return Ok(report);
        }
        Choice::Several(names) => format!(
            "the input has several hosted clusters; choose one for `kubectl upgrade-history --hosted`: {}",
            text::some_of(&names, 10)
        ),
        Choice::NotFound(missing) => missing.to_string(),
    };
    Ok(without_history(&reason, Inspection::default(), Vec::new(), context))
}

fn of_cluster(cluster: &Cluster, context: &Context) -> Report<Inspection> {
    let Checked { findings, skipped } = checks::run(cluster, context);
    let mut body = Inspection::of_health(cluster);
    let mut report = match &cluster.history {
        Err(_) if cluster.is_plain_kubernetes() => {
            let reason = "is not an OpenShift cluster, so it has no update history";
            let summary = summary::without_history(&format!("This {reason}."), &findings);
            Report::new(context, summary, body, findings, Vec::new())
                .not_applicable(format!("this {reason}"))
        }
        Err(missing) => without_history(missing.reason(), body, findings, context),
        Ok(history) => {
            body.add_history(history, cluster, &findings, context);
            let summary = summary::of(&body, &findings, cluster.gaps.is_none());
            let report = Report::new(context, summary, body, findings, skipped);
            match &history.gate {
                Some(gate) if !cluster.is_sure_of(gate) => {
                    report.unanswered_without_error(gaps::why_no_answer(cluster))
                }
                _ => report,
            }
        }
    };
    report.failed_reads.extend(gaps::damage(&cluster.inputs.bad_lines));
    report
}

fn without_history(
    reason: &str,
    body: Inspection,
    findings: Vec<Finding>,
    context: &Context,
) -> Report<Inspection> {
    let sentence = format!("Cannot read the update history: {reason}.");
    let summary = summary::without_history(&sentence, &findings);
    Report::new(context, summary, body, findings, Vec::new()).unanswered(reason)
}
