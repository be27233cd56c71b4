//! The report: one value that every output format shows.

mod cause;
mod cell;
mod exposition;
mod markup;
mod metrics;
mod page;
mod render;
mod table;

pub use cause::Cause;
pub use cell::{Cell, Tone};
pub use exposition::Exposition;
use jiff::Timestamp;
pub use markup::{Look, Markup, Widget};
pub use metrics::Metrics;
pub use page::Page;
use schemars::JsonSchema;
use serde::Serialize;
pub use table::Table;
use triage_client::{Clock, ClusterIdentity};
use triage_health::{Code, Commands, Finding, Severity};

use crate::check::{self, Gap, Skipped};
use crate::context::Context;
use crate::spec::Spec;

pub const API_VERSION: &str = "cluster-triage/v1";

/// A plugin's own part of a report. Its fields stand at the top level of the JSON.
pub trait Body: Serialize + JsonSchema + Sized {
    /// The JSON `kind`.
    const KIND: &'static str;
    /// It joins the reports of several plugins. It draws their findings and skipped checks itself.
    const JOINS_REPORTS: bool = false;
    /// [`Self::render`] draws the findings too.
    const DRAWS_FINDINGS: bool = Self::JOINS_REPORTS;

    /// Lines that stand right under the summary.
    fn render_under_summary(_report: &Report<Self>, _page: &mut Page) {}

    /// The rows that matter. They go between the summary and the findings.
    fn render(report: &Report<Self>, page: &mut Page);

    /// One of the plugin's own `-o` formats, or `None` if this report has no such form. It is
    /// printed as it is, so it must mask and escape each value itself, as a [`Page`] does.
    fn render_as(_report: &Report<Self>, _format: &str) -> Option<String> {
        None
    }

    /// Whether this report looks for that code of its plugin. Only then does no finding mean 0.
    fn looks_for(_code: &Code) -> bool {
        true
    }

    /// The gauges that every inspection has. With `-o prometheus` they follow [`Self::render_as`].
    fn add_metrics(report: &Report<Self>, spec: &Spec, metrics: &mut Metrics) {
        report.add_gauges(spec, metrics);
    }

    /// More cells for this cluster's row in a fleet, each with its header.
    fn fleet_columns(_report: &Report<Self>) -> Vec<(&'static str, Cell)> {
        Vec::new()
    }

    /// What a fleet compares between its clusters: each problem's cause, and the words for it.
    fn causes(report: &Report<Self>) -> Vec<Cause> {
        let faults =
            report.findings.iter().filter(|it| !it.ignored && it.severity > Severity::Info);
        faults.map(|finding| Cause::of(finding, finding.severity, &finding.message)).collect()
    }

    /// When a person must act. It sorts the clusters of a fleet that have not failed.
    fn deadline(_report: &Report<Self>) -> Option<Timestamp> {
        None
    }
}

/// The answer to one question, with its evidence.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report<B> {
    api_version: &'static str,
    kind: &'static str,
    /// The server, or the inputs.
    pub source: String,
    pub cluster: ClusterIdentity,
    /// The time that the report is about.
    pub as_of: Timestamp,
    /// The answer, in one line.
    pub summary: String,
    /// Why the question could not be answered in full. If there is any, the exit code is not 0.
    pub errors: Vec<String>,
    /// Why the question does not apply to this kind of cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_applicable: Option<String>,
    #[serde(flatten)]
    pub body: B,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// The checks that did not run, or ran on part of their evidence.
    pub skipped: Vec<Skipped>,
    #[serde(skip)]
    pub commands: Commands,
    /// Why each read that counts was forbidden, timed out or met damage. An inspection's grade
    /// adds them to the errors. A plugin adds the damage that only it can see.
    #[serde(skip)]
    pub failed_reads: Vec<String>,
    /// The question has no answer, and that is usual, as for [`Skipped::expected`].
    #[serde(skip)]
    pub is_no_answer_expected: bool,
    /// Why the question has no answer, unless a finding of severity error gives one.
    #[serde(skip)]
    pub(crate) doubt: Option<String>,
    #[serde(skip)]
    pub clock: Clock,
}

impl<B: Body> Report<B> {
    /// `summary` is the answer in one line, as the person on call needs it.
    pub fn new(
        context: &Context,
        summary: impl Into<String>,
        body: B,
        mut findings: Vec<Finding>,
        mut skipped: Vec<Skipped>,
    ) -> Self {
        let mut summary = summary.into();
        if context.failures.iter().any(|failure| !summary.contains(failure)) {
            summary = format!("Incomplete: part of the input is damaged. {summary}");
        }
        for note in &context.notes {
            summary = format!("{summary} ({note})");
        }
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        for file in &context.unusable {
            skipped.push(check::INPUT.skipped(Gap::new(&file.reason).expected_if(file.is_detail)));
        }
        if !B::JOINS_REPORTS && findings.iter().all(|finding| finding.severity < Severity::Error) {
            summary += &not_checked(&skipped);
        }
        Self {
            api_version: API_VERSION,
            kind: B::KIND,
            source: context.source.clone(),
            cluster: context.cluster.clone(),
            as_of: context.as_of,
            summary,
            errors: context.failures.clone(),
            not_applicable: None,
            body,
            findings,
            skipped,
            commands: context.commands.clone(),
            failed_reads: context.failed_reads.clone(),
            is_no_answer_expected: false,
            doubt: None,
            clock: context.clock,
        }
    }

    /// Marks the job as not done, as when the main evidence is missing: the report is still
    /// printed, the reason goes to standard error, and the exit code is 1.
    pub fn unanswered(mut self, reason: impl ToString) -> Self {
        if let Some(summary) = self.summary.strip_suffix(&not_checked(&self.skipped)) {
            self.summary.truncate(summary.len());
        }
        self.errors.push(reason.to_string());
        self
    }

    /// For a question that an error answers, and that has no answer without one. So it is
    /// unanswered if there is no error, and also if `--ignore` takes them all away.
    pub fn unanswered_without_error(self, reason: impl ToString) -> Self {
        if self.has_error_finding() {
            return Self { doubt: Some(reason.to_string()), ..self };
        }
        self.unanswered(reason)
    }

    /// An ignored one counts too.
    fn has_error_finding(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    /// For a source that never holds what the question needs.
    pub fn beyond_the_source(mut self) -> Self {
        let own = self.skipped.iter_mut().filter(|skipped| skipped.check != check::INPUT.name);
        own.for_each(|skipped| skipped.expected = true);
        Self { is_no_answer_expected: true, ..self }
    }

    /// Whether no finding of this code means that there is none.
    pub fn was_checked_for(&self, code: &Code) -> bool {
        let may_be_hidden = self.skipped.iter().any(|skipped| skipped.may_hide(code));
        self.errors.is_empty() && B::looks_for(code) && !may_be_hidden
    }

    /// A plugin that does not apply gets samples only for what it found.
    pub fn add_gauges(&self, spec: &Spec, metrics: &mut Metrics) {
        metrics.set_time(self.as_of);
        for code in spec.all_codes().into_iter().filter(|code| self.was_checked_for(code)) {
            metrics.add_findings(spec.name, code.name, code.severity, 0);
        }
        for finding in self.findings.iter().filter(|finding| !finding.ignored) {
            metrics.add_findings(spec.name, finding.code, finding.severity, 1);
        }
        if self.not_applicable.is_none() {
            metrics.add_outcome(spec.name, self.errors.is_empty(), &self.skipped);
        }
    }

    /// Adds the failed reads to the errors, and warns of them in a first line that sounds well.
    pub(crate) fn count_failed_reads(&mut self) {
        if self.errors.is_empty() && !self.has_error_finding() && !self.failed_reads.is_empty() {
            self.summary = format!("Incomplete: a read failed. {}", self.summary);
        }
        for reason in &self.failed_reads {
            if !self.errors.iter().any(|error| error.contains(reason)) {
                self.errors.push(reason.clone());
            }
        }
    }

    /// Marks the question as one that does not apply, such as static pods on a hosted cluster.
    /// Use it only if the evidence shows that. The question has no answer, so the exit code is 1.
    pub fn not_applicable(self, reason: impl ToString) -> Self {
        Self { not_applicable: Some(reason.to_string()), ..self }.unanswered(reason)
    }
}

/// A first line that sounds well also says what it could not see.
fn not_checked(skipped: &[Skipped]) -> String {
    let mut checks: Vec<&str> = Vec::new();
    for Skipped { check, .. } in skipped {
        if !checks.contains(&check.as_str()) {
            checks.push(check);
        }
    }
    if checks.is_empty() { String::new() } else { format!(" Not checked: {}.", checks.join(", ")) }
}

/// The kind and JSON Schema of a report, for [`crate::Plugin::schemas`].
pub fn schema<B: Body>() -> (&'static str, schemars::Schema) {
    let generator =
        schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut schema = generator.into_root_schema_for::<Report<B>>();
    schema.insert("title".to_owned(), B::KIND.into());
    for (field, value) in [("apiVersion", API_VERSION), ("kind", B::KIND)] {
        if let Some(property) = schema.pointer_mut(&format!("/properties/{field}")) {
            *property = serde_json::json!({"const": value});
        }
    }
    (B::KIND, schema)
}
