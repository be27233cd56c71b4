//! The JSON shape, and the first line.

mod summary;

use schemars::JsonSchema;
use serde::Serialize;
use triage::{Answer, Context, Document, Finding, Next, Report, Severity, Skipped, Text};

use crate::catalogue::Part;
use crate::evidence::{Alert, critical_alerts};
use crate::model::problems::{self, Reported};
use crate::model::{self, Failure, Health, Outline};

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
    pub upgrade_history: Report<upgrade_history::Inspection>,
}

/// Findings with one cause.
#[derive(Serialize, JsonSchema)]
pub struct Problem {
    /// The object of the first finding.
    pub cause: String,
    pub summary: String,
    /// That of its worst finding.
    pub severity: Severity,
    /// The cause comes before its symptoms.
    pub findings: Vec<PluginFinding>,
}

/// A finding, and the plugin that made it.
#[derive(Serialize, JsonSchema)]
pub struct PluginFinding {
    pub plugin: Part,
    #[serde(flatten)]
    pub finding: Finding,
}

impl Parts {
    pub fn outlines(&self) -> Vec<Outline<'_>> {
        let reports = &self.reports;
        let expiry = self.counts_expiry.then(|| Outline::of(Part::CsrAudit, &self.expiry));
        [
            Outline::of(Part::CsrAudit, &reports.csr_audit),
            Outline::of(Part::EtcdSans, &reports.etcd_sans),
            Outline::of(Part::Fallback, &reports.fallback),
            Outline::of(Part::UpgradeHistory, &reports.upgrade_history),
        ]
        .into_iter()
        .chain(expiry)
        .collect()
    }
}

/// `is_gate` says that `--to` or `--off-for` was given.
pub fn build(
    parts: Parts,
    alerts: &Answer<Text<Document>>,
    is_gate: bool,
    context: &Context,
) -> Report<Triage> {
    let outlines = parts.outlines();
    let failures: Vec<String> = model::failures(&outlines, is_gate).iter().map(failure).collect();
    let state = Health::of(&outlines, !failures.is_empty());
    let problems: Vec<Problem> =
        problems::join(&outlines).iter().map(|it| Problem::new(it)).collect();
    let summary = summary::of(state, &problems, &outlines, &failures);
    let findings = outlines.iter().flat_map(|it| it.findings).cloned().collect();
    let skipped = outlines.iter().filter(|it| it.applies()).flat_map(skipped).collect();

    let lists = alerts.known().iter().filter_map(|file| critical_alerts(&file.content.0));
    let mut alerts = lists.reduce(|all, more| [all, more].concat());
    if let Some(alerts) = &mut alerts {
        alerts.sort();
        alerts.dedup();
    }
    let report =
        Report::new(context, summary, Triage { state, problems, alerts, parts }, findings, skipped);
    failures.into_iter().fold(report, Report::unanswered)
}

fn failure(failure: &Failure) -> String {
    match failure {
        Failure::Read(missing) => missing.to_string(),
        Failure::NoAnswer(part, why) => format!("{} has no answer: {why}", part.name()),
    }
}

/// A plugin with no answer counts as a skipped check of its name.
fn skipped(outline: &Outline) -> Vec<Skipped> {
    let plugin = outline.part.name();
    let unanswered =
        outline.errors.first().map(|why| Skipped { check: plugin.to_owned(), reason: why.clone() });
    let scoped = |it: &Skipped| Skipped {
        check: format!("{plugin}/{}", it.check),
        reason: it.reason.clone(),
    };
    unanswered.into_iter().chain(outline.skipped.iter().map(scoped)).collect()
}

impl Problem {
    fn new(findings: &[Reported]) -> Self {
        let cause = findings[0].finding;
        let own = |it: &Reported| PluginFinding { plugin: it.part, finding: it.finding.clone() };
        let mut problem = Self {
            cause: cause.object.clone(),
            summary: String::new(),
            severity: findings
                .iter()
                .map(|it| it.finding.severity)
                .fold(cause.severity, Severity::max),
            findings: findings.iter().map(own).collect(),
        };
        let sentences: Vec<String> =
            problem.by_code().0.iter().rev().map(|like| summary::of_like(like) + ".").collect();
        problem.summary = sentences.join(" ");
        problem
    }

    /// The findings by their code: those that the summary tells, and the others. It tells the
    /// cause, and what has become of the same subject if that is worse.
    fn by_code(&self) -> (Vec<Vec<&Finding>>, Vec<Vec<&Finding>>) {
        let mut groups: Vec<Vec<&Finding>> = Vec::new();
        for PluginFinding { finding, .. } in &self.findings {
            match groups.iter_mut().find(|group| group[0].code == finding.code) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
        let cause = &self.findings[0].finding;
        groups.into_iter().partition(|group| {
            let is_worse =
                group[0].links.subject == cause.links.subject && group[0].severity > cause.severity;
            group[0].code == cause.code || is_worse
        })
    }

    /// What the summary does not tell. Findings of one code are told as one.
    pub fn symptoms(&self) -> Vec<String> {
        self.by_code().1.iter().map(|like| summary::of_like(like)).collect()
    }

    /// The steps that fix it: that of the first finding that has one, and of those like it.
    pub fn fixes(&self) -> Vec<Next> {
        let findings = self.findings.iter().map(|it| &it.finding).filter(|it| it.next.is_some());
        let code = findings.clone().next().map(|first| first.code);
        let like: Vec<&Finding> = findings.filter(|it| Some(it.code) == code).collect();
        let mut fixes = Vec::new();
        for finding in &like {
            let joint = finding.links.joint_next.clone().filter(|_| like.len() > 1);
            fixes.extend(joint.or(finding.suggestion()).filter(|next| !fixes.contains(next)));
        }
        fixes
    }
}
