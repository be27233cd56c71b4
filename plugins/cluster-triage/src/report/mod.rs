//! The JSON shape, and the first line.

mod summary;

use schemars::JsonSchema;
use serde::Serialize;
use summary::Verdict;
use triage_client::{Answer, Document, Text};
use triage_health::{Finding, Next, Objection, Severity, Subject};
use triage_plugin::{Context, Report, Skipped};

use crate::catalogue::Part;
use crate::evidence::{Alert, critical_alerts};
use crate::model::problems::{self, Reported};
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
    #[serde(skip)]
    is_effect: bool,
}

/// The findings of a problem that its summary does not tell.
#[derive(Default)]
pub struct Rest {
    /// They follow from the cause.
    pub effects: Vec<String>,
    /// They have the same subject or cause, and do not follow from it.
    pub beside: Vec<String>,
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
        let Reports { csr_audit, etcd_sans, fallback, upgrade_history } = &self.reports;
        let timeline = self.timeline.as_ref().filter(|_| upgrade_history.not_applicable.is_none());
        let all = [
            of(csr_audit),
            of(etcd_sans),
            of(fallback),
            of(upgrade_history),
            of(&self.expiry),
            timeline.map_or(&[], of),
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

pub fn build(parts: Parts, alerts: &Answer<Text<Document>>, context: &Context) -> Report<Triage> {
    let (outlines, gates) = (parts.outlines(), parts.gates());
    let mut failures = parts.failed_reads();
    if failures.is_empty() {
        let missing = model::missing_answers(&outlines, &gates);
        failures.extend(
            missing.iter().map(|(part, why)| format!("{} has no answer: {why}", part.name())),
        );
    }
    let state = Health::of(&outlines, !failures.is_empty());
    let problems: Vec<Problem> =
        problems::join(&outlines).iter().map(|it| Problem::new(it)).collect();
    let running = parts.reports.upgrade_history.body.running_now();
    let verdict = Verdict {
        state,
        problems: &problems,
        outlines: &outlines,
        gates: &gates,
        failures: &failures,
        running,
    };
    let summary = verdict.first_line();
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

/// A plugin with no answer counts as a skipped check of its name.
fn skipped(outline: &Outline) -> Vec<Skipped> {
    let plugin = outline.part.name();
    let unanswered = outline.errors.first().map(|why| {
        Skipped::named(
            plugin.to_owned(),
            triage_plugin::Gap::new(why.clone()).expected_if(outline.is_no_answer_expected),
        )
    });
    let scoped = |it: &Skipped| it.renamed(format!("{plugin}/{}", it.check));
    unanswered.into_iter().chain(outline.skipped.iter().map(scoped)).collect()
}

impl Problem {
    fn new(findings: &[Reported]) -> Self {
        let cause = findings[0].finding;
        let own = |it: &Reported| PluginFinding {
            plugin: it.part,
            finding: it.finding.clone(),
            is_effect: it.is_effect,
        };
        let mut problem = Self {
            cause: cause.object.clone(),
            summary: String::new(),
            severity: findings
                .iter()
                .map(|it| it.finding.severity)
                .fold(cause.severity, Severity::max),
            findings: findings.iter().map(own).collect(),
        };
        let told =
            problem.by_code().into_iter().rev().filter(|like| problem.is_in_summary(like[0]));
        let sentences: Vec<String> = told.map(|like| summary::of_like(&like) + ".").collect();
        problem.summary = sentences.join(" ");
        problem
    }

    fn by_code(&self) -> Vec<Vec<&PluginFinding>> {
        let mut groups: Vec<Vec<&PluginFinding>> = Vec::new();
        for own in &self.findings {
            match groups.iter_mut().find(|group| group[0].finding.code == own.finding.code) {
                Some(group) => group.push(own),
                None => groups.push(vec![own]),
            }
        }
        groups
    }

    /// The summary tells the cause, what has become of the same subject if that is worse, and
    /// that no worker is left.
    fn is_in_summary(&self, PluginFinding { finding, .. }: &PluginFinding) -> bool {
        let (cause, subject) = (&self.findings[0].finding, &finding.links.subject);
        let is_worse = *subject == cause.links.subject && finding.severity > cause.severity;
        finding.code == cause.code || is_worse || *subject == Some(Subject::Workers)
    }

    /// What the summary does not tell. Findings of one code are told as one.
    pub fn rest(&self) -> Rest {
        let mut rest = Rest::default();
        for like in self.by_code().iter().filter(|like| !self.is_in_summary(like[0])) {
            let list = if like[0].is_effect { &mut rest.effects } else { &mut rest.beside };
            list.push(summary::of_like(like));
        }
        rest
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
