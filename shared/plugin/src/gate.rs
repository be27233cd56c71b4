//! `--ignore`, `--require` and `--fail-on`: from a report to its exit code.

use triage_health::alert::CRITICAL_ALERT;
use triage_health::{Finding, Severity};

use crate::{Body, Report, Skipped};

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// The question was answered, with no finding at or above `--fail-on`.
    Ok = 0,
    /// The job could not be done.
    Failed = 1,
    Usage = 2,
    /// A finding at or above `--fail-on`. Only inspections end so.
    Findings = 3,
}

#[derive(Debug, Clone, Default)]
pub struct Gate {
    /// The least severity that exits 3.
    pub(crate) fail_on: Option<Severity>,
    pub(crate) ignore: Vec<Ignore>,
    pub(crate) require: Vec<String>,
}

impl Gate {
    /// Marks ignored findings, adds an error for each read that failed and each required check that
    /// was skipped, and gives the exit code. Every inspection ends here.
    pub fn grade<B: Body>(&self, plugin: &str, report: &mut Report<B>) -> Exit {
        self.mark_ignored(&mut report.findings);
        let counted = report.findings.iter().filter(|finding| !finding.ignored);
        let worst = counted.map(|finding| finding.severity).max();
        if worst != Some(Severity::Error) {
            report.errors.extend(report.doubt.take());
        }
        if report.not_applicable.is_none() {
            report.count_failed_reads();
        }
        let unmet = self.unmet_requirements(plugin, &report.skipped);
        // One plugin's skipped check does not hide another's finding.
        let is_void = !unmet.is_empty() && !B::JOINS_REPORTS;
        report.errors.extend(unmet);

        if self.fail_on.is_some() && worst >= self.fail_on && !is_void {
            Exit::Findings
        } else if report.errors.is_empty() {
            Exit::Ok
        } else {
            Exit::Failed
        }
    }

    pub fn mark_ignored(&self, findings: &mut [Finding]) {
        for finding in findings {
            finding.ignored = self.ignore.iter().any(|ignore| ignore.matches(finding));
        }
    }

    /// Two plugins may have a check of one name, so `PLUGIN/CHECK` names it too.
    fn unmet_requirements(&self, plugin: &str, skipped: &[Skipped]) -> Vec<String> {
        let mut unmet = Vec::new();
        for Skipped { check, reason, .. } in skipped {
            let bare = triage_text::last_part(check);
            let names = ["all", check, bare, &format!("{plugin}/{check}")];
            if self.require.iter().any(|required| names.contains(&required.as_str())) {
                unmet.push(format!("the required check {check} was skipped: {reason}"));
            }
        }
        unmet
    }
}

/// One `--ignore CODE[:OBJECT]`.
#[derive(Debug, Clone)]
pub(crate) struct Ignore {
    pub code: String,
    object: Option<String>,
}

impl From<&str> for Ignore {
    fn from(text: &str) -> Self {
        let (code, object) =
            text.split_once(':').map_or((text, None), |(code, object)| (code, Some(object)));
        Self { code: code.to_owned(), object: object.map(str::to_owned) }
    }
}

impl Ignore {
    /// An alert's name has capitals, and a code has none.
    pub fn read_as_alert(&mut self) {
        if self.object.is_none() && self.code.contains(char::is_uppercase) {
            self.object = Some(std::mem::replace(&mut self.code, CRITICAL_ALERT.name.to_owned()));
        }
    }

    /// `m0` also matches the object `node/m0`.
    pub fn matches(&self, finding: &Finding) -> bool {
        let name = finding.object.split_once('/').map(|(_, name)| name);
        self.code == finding.code
            && self
                .object
                .as_deref()
                .is_none_or(|object| object == finding.object || Some(object) == name)
    }
}
