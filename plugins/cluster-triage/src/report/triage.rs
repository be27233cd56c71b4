//! The joined report.

use schemars::JsonSchema;
use serde::Serialize;
use triage_plugin::{Context, Gap, Report, Skipped};

use super::parts::Parts;
use super::problem::Problem;
use super::since::Comparison;
use super::summary::Verdict;
use crate::catalogue::{ALERTS_CHECK, Part};
use crate::checks;
use crate::evidence::{Alert, Alerts, Evidence};
use crate::model::flapping::Changes;
use crate::model::overview::Overview;
use crate::model::{self, Health, Outline, problems};

/// What is broken, joined by cause.
#[derive(Serialize, JsonSchema)]
pub struct Triage {
    pub state: Health,
    pub overview: Overview,
    /// Worst first. Each warning and error that is not ignored is in exactly one.
    pub problems: Vec<Problem>,
    /// Only with --since.
    #[serde(flatten)]
    pub comparison: Option<Comparison>,
    /// The critical alerts that were firing. Null if the input has no alerts that can be read.
    pub alerts: Option<Vec<Alert>>,
    #[serde(flatten)]
    pub parts: Parts,
}

pub fn build(
    parts: Parts,
    own: &Evidence,
    gate: &triage_plugin::Gate,
    context: &Context,
) -> Report<Triage> {
    let Alerts { critical: alerts, gap: alerts_gap } =
        Alerts::read(&own.alerts, !own.operators.is_empty());
    let mut of_alerts = checks::alerts::findings(alerts.as_deref().unwrap_or_default(), context);
    gate.mark_ignored(&mut of_alerts);

    let (outlines, gates) = (parts.outlines(), parts.gates());
    let mut failures = parts.failed_reads();
    if failures.is_empty() {
        let missing = model::missing_answers(&outlines, &gates);
        failures.extend(
            missing.iter().map(|(part, why)| format!("{} has no answer: {why}", part.name())),
        );
    }
    let state = Health::of(&outlines, &of_alerts, !failures.is_empty());
    let with_alerts =
        [&outlines[..], &[Outline::of_findings(Part::ClusterTriage, &of_alerts)]].concat();
    let changes = Changes(&own.operators);
    let joined = problems::join(&with_alerts, changes);
    let problems = Vec::from_iter(joined.iter().map(|findings| Problem::new(findings, changes)));
    let running = parts.reports.upgrade_history.body.running_now();
    let verdict = Verdict {
        state,
        problems: &problems,
        outlines: &outlines,
        gates: &gates,
        failures: &failures,
        running,
        counts: parts.reports.workload_trace.body.checked.of_cluster(),
    };
    let summary = verdict.first_line();
    let findings = problems::distinct(&with_alerts).iter().map(|own| own.finding.clone()).collect();
    let mut skipped = Vec::from_iter(outlines.iter().filter(|it| it.applies()).flat_map(skipped));
    skipped.extend(alerts_gap.map(|why| Skipped::named(ALERTS_CHECK, Gap::expected(why))));

    let overview = Overview::of(&parts.reports.upgrade_history, &own.cluster);
    let body = Triage { state, overview, problems, comparison: None, alerts, parts };
    let report = Report::new(context, summary, body, findings, skipped);
    failures.into_iter().fold(report, Report::unanswered)
}

/// A plugin with no answer counts as a skipped check of its name.
fn skipped(outline: &Outline) -> Vec<Skipped> {
    let plugin = outline.part.name();
    let mut skipped = Vec::new();
    if let Some(why) = outline.errors.first() {
        skipped
            .push(Skipped::named(plugin, Gap::new(why).expected_if(outline.is_no_answer_expected)));
    }
    for own in outline.skipped {
        skipped.push(own.renamed(format!("{plugin}/{}", own.check)));
    }
    skipped
}
