//! `-o prometheus`: the same gauges for every inspection. What is unknown has no sample.

use std::collections::{BTreeMap, BTreeSet};

use triage_health::{Finding, Severity};

use super::exposition::Exposition;
use super::{Body, Report};
use crate::Spec;

/// The families, in the order that they are printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family {
    Findings,
    Answered,
    Complete,
    Skipped,
    Timestamp,
}

impl Family {
    fn name_and_help(self) -> (&'static str, &'static str) {
        match self {
            Self::Findings => ("findings", "Findings that --ignore does not match."),
            Self::Answered => ("answered", "1 if the plugin could answer its question."),
            Self::Complete => ("complete", "1 if the plugin answered, and skipped no check."),
            Self::Skipped => ("skipped", "1 for each check that lacked evidence."),
            Self::Timestamp => ("report_timestamp_seconds", "The time that the report is about."),
        }
    }
}

type Labels = Vec<(&'static str, String)>;

#[derive(Debug, Clone, Default)]
pub struct Metrics(BTreeMap<(Family, Labels), i64>);

impl Metrics {
    /// Adds one plugin's report. A plugin that does not apply gets samples only for what it found.
    pub fn add<B: Body>(&mut self, spec: &Spec, report: &Report<B>) {
        self.0.insert((Family::Timestamp, Vec::new()), report.as_of.as_second());
        let plugin = || ("plugin", spec.name.to_owned());
        let of_code = |code: &str, severity: Severity| {
            (
                Family::Findings,
                vec![plugin(), ("code", code.into()), ("severity", severity.name().into())],
            )
        };
        let is_answered = report.errors.is_empty();
        for code in spec.all_codes().into_iter().filter(|code| report.was_checked_for(code)) {
            self.0.entry(of_code(code.name, code.severity)).or_insert(0);
        }
        for Finding { code, severity, .. } in report.findings.iter().filter(|it| !it.ignored) {
            *self.0.entry(of_code(code, *severity)).or_insert(0) += 1;
        }
        if report.not_applicable.is_some() {
            return;
        }
        let is_complete = is_answered && report.skipped.is_empty();
        for (family, holds) in [(Family::Answered, is_answered), (Family::Complete, is_complete)] {
            *self.0.entry((family, vec![plugin()])).or_insert(1) &= i64::from(holds);
        }
        for check in BTreeSet::from_iter(report.skipped.iter().map(|it| &it.check)) {
            self.0.insert((Family::Skipped, vec![plugin(), ("check", check.clone())]), 1);
        }
    }

    /// For a run that gave no report.
    pub(crate) fn add_failure(&mut self, spec: &Spec) {
        for family in [Family::Answered, Family::Complete] {
            self.0.insert((family, vec![("plugin", spec.name.to_owned())]), 0);
        }
    }

    pub(crate) fn add_cluster(&mut self, cluster: &str, own: &Self) {
        for ((family, labels), value) in &own.0 {
            let labels = [vec![("cluster", cluster.to_owned())], labels.clone()].concat();
            self.0.insert((*family, labels), *value);
        }
    }

    /// Prometheus' text format.
    pub fn exposition(&self) -> String {
        let mut exposition = Exposition::new("cluster_triage");
        for ((family, labels), value) in &self.0 {
            let (name, help) = family.name_and_help();
            exposition.sample(name, help, labels, value);
        }
        exposition.into_text()
    }
}
