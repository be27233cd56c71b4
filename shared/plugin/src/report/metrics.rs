//! `-o prometheus`: the same gauges for every inspection. What is unknown has no sample.

use std::collections::BTreeMap;

use jiff::Timestamp;
use triage_health::Severity;

use super::exposition::Exposition;
use crate::check::Skipped;

/// The families, in the order that they are printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family {
    Findings,
    Answered,
    Complete,
    Skipped,
    CertificateExpiry,
    Timestamp,
}

impl Family {
    fn name_and_help(self) -> (&'static str, &'static str) {
        match self {
            Self::Findings => ("findings", "Findings that --ignore does not match."),
            Self::Answered => ("answered", "1 if the plugin could answer its question."),
            Self::Complete => ("complete", "1 if the plugin answered, and skipped no check."),
            Self::Skipped => ("skipped", "1 for each check that lacked evidence."),
            Self::CertificateExpiry => {
                ("certificate_expiry_timestamp_seconds", "When a certificate expires.")
            }
            Self::Timestamp => ("report_timestamp_seconds", "The time that the report is about."),
        }
    }
}

type Labels = Vec<(&'static str, String)>;

#[derive(Debug, Clone, Default)]
pub struct Metrics(BTreeMap<(Family, Labels), i64>);

impl Metrics {
    pub(super) fn set_time(&mut self, as_of: Timestamp) {
        self.0.insert((Family::Timestamp, Vec::new()), as_of.as_second());
    }

    pub fn add_findings(&mut self, plugin: &str, code: &str, severity: Severity, count: i64) {
        let labels = vec![
            ("plugin", plugin.into()),
            ("code", code.into()),
            ("severity", severity.name().into()),
        ];
        *self.0.entry((Family::Findings, labels)).or_insert(0) += count;
    }

    /// A plugin with several reports has answered only if all of them have.
    pub(crate) fn add_outcome(&mut self, plugin: &str, is_answered: bool, skipped: &[Skipped]) {
        let plugin = || ("plugin", plugin.to_owned());
        let is_complete = is_answered && skipped.is_empty();
        for (family, holds) in [(Family::Answered, is_answered), (Family::Complete, is_complete)] {
            *self.0.entry((family, vec![plugin()])).or_insert(1) &= i64::from(holds);
        }
        for Skipped { check, .. } in skipped {
            self.0.insert((Family::Skipped, vec![plugin(), ("check", check.clone())]), 1);
        }
    }

    /// Of two certificates with the same labels, the one that expires first counts.
    pub fn add_expiry(&mut self, labels: Vec<(&'static str, String)>, at: Timestamp) {
        let sample = self.0.entry((Family::CertificateExpiry, labels)).or_insert(i64::MAX);
        *sample = at.as_second().min(*sample);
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
