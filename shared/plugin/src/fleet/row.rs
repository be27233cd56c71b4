//! What a fleet keeps of one cluster's report.

use std::cmp::Reverse;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;
use triage_client::Error;
use triage_health::Severity;

use crate::{Body, Cause, Cell, Exit, Metrics, Output, Report, Tone};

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
    #[serde(skip)]
    pub causes: Vec<Cause>,
}

/// How the first line counts a row. The worst comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Passed,
    Partly,
    /// It has a warning or an error below `--fail-on`.
    Warnings,
    NoAnswer,
    Findings,
}

impl Row {
    pub fn outcome(&self) -> Outcome {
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

    pub fn tone(&self) -> Tone {
        match self.outcome() {
            Outcome::Passed => Tone::Good,
            Outcome::Partly | Outcome::Warnings | Outcome::NoAnswer => Tone::Warning,
            Outcome::Findings => Tone::Bad,
        }
    }

    pub fn rank(&self) -> impl Ord {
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
            causes: Vec::new(),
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
        row.causes = B::causes(&report);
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
