//! The JSON shape, and the first line.

mod problem;
mod summary;

pub use problem::{Problem, Rest};
use schemars::JsonSchema;
use serde::Serialize;
use summary::Verdict;
use triage_health::Objection;
use triage_plugin::{Context, Gap, Report, Skipped};

use crate::catalogue::{ALERTS_CHECK, Part};
use crate::checks;
use crate::evidence::{Alert, Alerts, Evidence};
use crate::model::changes::Changes;
use crate::model::problems;
use crate::model::{self, Gate, Health, Outline};

/// What is broken, joined by cause.
#[derive(Serialize, JsonSchema)]
pub struct Triage {
    pub state: Health,
    /// Worst first. Each warning and error that is not ignored is in exactly one.
    pub problems: Vec<Problem>,
    /// The critical alerts that were firing. Null if the input has no alerts that can be read.
    pub alerts: Option<Vec<Alert>>,
    #[serde(flatten)]
    pub parts: Parts,
}

/// The reports that were joined.
#[derive(Serialize, JsonSchema)]
pub struct Parts {
    pub reports: Reports,
    /// What `csr-audit expiry` prints. It counts toward the state only with --off-for.
    #[schemars(with = "AnyReport")]
    pub expiry: Report<csr_audit::Expiry>,
    #[serde(skip)]
    pub counts_expiry: bool,
    /// `--to` was given.
    #[serde(skip)]
    pub checks_update: bool,
    /// Only for the HTML page.
    #[serde(skip)]
    pub timeline: Option<Report<upgrade_history::TimelineReport>>,
}

type AnyReport = serde_json::Map<String, serde_json::Value>;

/// What each plugin prints by itself. Each has its own schema.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct Reports {
    #[schemars(with = "AnyReport")]
    pub csr_audit: Report<csr_audit::Inspection>,
    #[schemars(with = "AnyReport")]
    pub etcd_sans: Report<etcd_sans::Inspection>,
    #[schemars(with = "AnyReport")]
    pub fallback: Report<fallback::Inspection>,
    #[schemars(with = "AnyReport")]
    pub cert_audit: Report<cert_audit::Audit>,
    #[schemars(with = "AnyReport")]
    pub workload_trace: Report<workload_trace::Trace>,
    #[schemars(with = "AnyReport")]
    pub upgrade_history: Report<upgrade_history::Inspection>,
}

impl Parts {
    pub fn outlines(&self) -> Vec<Outline<'_>> {
        let reports = &self.reports;
        let expiry = self.counts_expiry.then(|| Outline::of(Part::CsrAudit, &self.expiry));
        [
            Outline::of(Part::CsrAudit, &reports.csr_audit),
            Outline::of(Part::EtcdSans, &reports.etcd_sans),
            Outline::of(Part::Fallback, &reports.fallback),
            Outline::of(Part::CertAudit, &reports.cert_audit),
            Outline::of(Part::WorkloadTrace, &reports.workload_trace),
            Outline::of(Part::UpgradeHistory, &reports.upgrade_history),
        ]
        .into_iter()
        .chain(expiry)
        .collect()
    }

    fn gates(&self) -> Vec<Gate<'_>> {
        let mut gates = Vec::new();
        if self.checks_update {
            let answer = Outline::of(Part::UpgradeHistory, &self.reports.upgrade_history);
            gates.push(Gate { objection: Objection::Update, answer });
        }
        if self.counts_expiry {
            let answer = Outline::of(Part::CsrAudit, &self.expiry);
            gates.push(Gate { objection: Objection::Shutdown, answer });
        }
        gates
    }

    /// Each once. A plugin that does not apply needs nothing that it asked for.
    fn failed_reads(&self) -> Vec<String> {
        fn of<B>(report: &Report<B>) -> &[String] {
            if report.not_applicable.is_some() { &[] } else { &report.failed_reads }
        }
        let Reports { csr_audit, etcd_sans, fallback, cert_audit, workload_trace, upgrade_history } =
            &self.reports;
        let timeline = match &self.timeline {
            Some(timeline) if upgrade_history.not_applicable.is_none() => of(timeline),
            _ => &[],
        };
        let all = [
            of(csr_audit),
            of(etcd_sans),
            of(fallback),
            of(cert_audit),
            of(workload_trace),
            of(upgrade_history),
            of(&self.expiry),
            timeline,
        ];
        let mut reasons = Vec::new();
        for reason in all.into_iter().flatten() {
            if !reasons.contains(reason) {
                reasons.push(reason.clone());
            }
        }
        reasons
    }
}

pub fn build(
    parts: Parts,
    own: &Evidence,
    gate: &triage_plugin::Gate,
    context: &Context,
) -> Report<Triage> {
    let Alerts { critical: alerts, gap: alerts_gap } = own.read_alerts();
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

    let report =
        Report::new(context, summary, Triage { state, problems, alerts, parts }, findings, skipped);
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
