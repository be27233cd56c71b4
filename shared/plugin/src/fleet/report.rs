//! A fleet's report: one row for each cluster, worst first.

use std::cmp::Reverse;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;
use triage_client::{Clock, Error};
use triage_health::Severity;
use triage_text as text;

use crate::{Body, Cell, Context, Exit, Metrics, Output, Page, Report, Source, Spec, Table, Tone};

/// The characters that a table shows of a cluster's first line.
const SUMMARY_SHOWN: usize = 230;
/// A nightly build has a very long version.
const VERSION_SHOWN: usize = 17;

/// One inspection on many clusters or dumps.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Fleet {
    /// Worst first: those with findings, then those with no answer, then the rest.
    clusters: Vec<Row>,
}

/// One cluster or dump.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    /// The context, or the dump's path. A context that an earlier kubeconfig file hides has its
    /// own file after it, in brackets.
    pub name: String,
    /// Other contexts with the same cluster and user. They were not read again.
    pub also_named: Vec<String>,
    /// OpenShift's version.
    pub version: Option<String>,
    /// The exit code that this cluster gives by itself.
    pub exit: u8,
    /// The report's first line, or why there is no report.
    pub summary: String,
    /// What the inspection prints for this cluster by itself. Null if the input could not be read.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub report: Option<Box<RawValue>>,
    #[serde(skip)]
    pub worst: Option<Severity>,
    /// It lacks evidence that this kind of source can hold.
    #[serde(skip)]
    pub has_gaps: bool,
    #[serde(skip)]
    pub columns: Vec<(&'static str, Cell)>,
    #[serde(skip)]
    pub metrics: Metrics,
    #[serde(skip)]
    pub deadline: Option<Timestamp>,
}

/// How the first line counts a row. The worst comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Passed,
    Partly,
    /// It has a warning or an error below `--fail-on`.
    Warnings,
    NoAnswer,
    Findings,
}

impl Row {
    fn outcome(&self) -> Outcome {
        if self.exit == Exit::Findings as u8 {
            Outcome::Findings
        } else if self.exit != Exit::Ok as u8 {
            Outcome::NoAnswer
        } else if self.worst >= Some(Severity::Warning) {
            Outcome::Warnings
        } else if self.has_gaps {
            Outcome::Partly
        } else {
            Outcome::Passed
        }
    }

    fn rank(&self) -> impl Ord {
        let failure = self.outcome().max(Outcome::Warnings);
        let deadline = self.deadline.unwrap_or(Timestamp::MAX);
        (Reverse(failure), deadline, Reverse((self.outcome(), self.worst)), &self.name)
    }

    /// Keeps only what the output format needs, as there may be thousands.
    pub fn new<B: Body>(name: String, answer: Result<Report<B>, Error>, output: &Output) -> Self {
        let mut row = Self {
            name,
            also_named: Vec::new(),
            version: None,
            exit: Exit::Failed as u8,
            summary: String::new(),
            report: None,
            worst: None,
            has_gaps: false,
            columns: Vec::new(),
            metrics: Metrics::default(),
            deadline: None,
        };
        let mut report = match answer {
            Ok(report) => report,
            Err(error) => {
                row.metrics.add_outcome(output.spec.name, false, &[]);
                return Self { summary: format!("Cannot read it: {error}"), ..row };
            }
        };
        row.exit = output.gate().grade(output.spec.name, &mut report) as u8;
        row.worst = report.findings.iter().filter(|it| !it.ignored).map(|it| it.severity).max();
        row.has_gaps = report.skipped.iter().any(|skipped| !skipped.expected);
        row.columns = B::fleet_columns(&report);
        row.deadline = B::deadline(&report);
        match output.format() {
            "json" | "yaml" => row.report = serde_json::value::to_raw_value(&report).ok(),
            "prometheus" => B::add_metrics(&report, output.spec, &mut row.metrics),
            _ => {}
        }
        // A required check that was skipped fails a run whose first line sounds well.
        row.summary = report.summary.clone();
        if let Some(error) = report.errors.first()
            && row.exit == Exit::Failed as u8
            && !row.summary.contains(error)
        {
            row.summary += &format!(" Error: {error}");
        }
        Self { version: report.cluster.version, ..row }
    }
}

pub(super) fn build(mut clusters: Vec<Row>, source: &Source) -> (Report<Fleet>, Exit) {
    clusters.sort_by(|a, b| a.rank().cmp(&b.rank()));
    let with = |outcome| clusters.iter().filter(|row| row.outcome() == outcome).count();
    let (failing, unanswered) = (with(Outcome::Findings), with(Outcome::NoAnswer));
    let mut counts =
        vec![format!("{failing} with findings"), format!("{unanswered} with no answer")];
    for (outcome, words) in
        [(Outcome::Warnings, "with warnings"), (Outcome::Partly, "partly checked")]
    {
        if with(outcome) > 0 {
            counts.push(format!("{} {words}", with(outcome)));
        }
    }
    let noun = if source.is_live() { "cluster" } else { "dump" };
    let all = text::count(clusters.len(), noun);
    let summary = format!("{all}: {}, {} passed.", counts.join(", "), with(Outcome::Passed));

    let mut context = Context::at(source.flags().now.unwrap_or_else(triage_client::wall_clock), "");
    context.clock = if source.flags().now.is_some() { Clock::Flag } else { Clock::Wall };
    (context.source, context.commands) = (all, source.commands().clone());
    let report = Report::new(&context, summary, Fleet { clusters }, Vec::new(), Vec::new());
    match (failing, unanswered) {
        (0, 0) => (report, Exit::Ok),
        (0, _) => (
            report.unanswered(format!("{} gave no answer", text::count(unanswered, noun))),
            Exit::Failed,
        ),
        _ => (report, Exit::Findings),
    }
}

impl Body for Fleet {
    const KIND: &'static str = "Fleet";

    fn render(report: &Report<Self>, page: &mut Page) {
        let rows = &report.body.clusters;
        let extra = rows.iter().map(|row| &row.columns).max_by_key(|it| it.len());
        let extra: Vec<&str> = extra.into_iter().flatten().map(|(header, _)| *header).collect();
        let mut table =
            Table::new(["NAME", "VERSION", "EXIT"].iter().chain(&extra).chain(&["SUMMARY"]))
                .with_notes();
        for row in rows {
            let name = match row.also_named.len() {
                0 => row.name.clone(),
                _ if page.is_wide() => format!("{} (also {})", row.name, row.also_named.join(", ")),
                others => format!("{} (+{others})", row.name),
            };
            let tone = match row.outcome() {
                Outcome::Passed => Tone::Good,
                Outcome::Partly | Outcome::Warnings | Outcome::NoAnswer => Tone::Warning,
                Outcome::Findings => Tone::Bad,
            };
            let version = row.version.as_deref().unwrap_or("unknown");
            let version =
                text::shorten(version, if page.is_wide() { usize::MAX } else { VERSION_SHOWN });
            let lead = [name.into(), version.into(), Cell::new(row.exit.to_string(), tone)];
            let columns = (0..extra.len())
                .map(|at| row.columns.get(at).map_or("unknown".into(), |it| it.1.clone()));
            table.row(
                lead.into_iter()
                    .chain(columns)
                    .chain([page.clip(&row.summary, SUMMARY_SHOWN).into()]),
            );
        }
        page.table(table);
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        (format == "html").then(|| report.html_document())
    }

    fn add_metrics(report: &Report<Self>, _: &Spec, metrics: &mut Metrics) {
        report.body.clusters.iter().for_each(|row| metrics.add_cluster(&row.name, &row.metrics));
    }
}
