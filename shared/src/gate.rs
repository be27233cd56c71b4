//! `--ignore`, `--require` and `--fail-on`: from a report to its exit code.

use crate::{Body, Finding, Report, Severity};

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
    /// Marks ignored findings, adds an error for each required check that was skipped, and gives
    /// the exit code. Two plugins may have a check of one name, so `PLUGIN/CHECK` names it too.
    pub fn grade<B: Body>(&self, plugin: &str, report: &mut Report<B>) -> Exit {
        for finding in &mut report.findings {
            finding.ignored = self.ignore.iter().any(|ignore| ignore.matches(finding));
        }
        for skipped in &report.skipped {
            let (check, reason) = (&skipped.check, &skipped.reason);
            let bare = check.rsplit('/').next().unwrap_or(check);
            let names = ["all", check, bare, &format!("{plugin}/{check}")];
            if self.require.iter().any(|required| names.contains(&required.as_str())) {
                report.errors.push(format!("the required check {check} was skipped: {reason}"));
            }
        }
        let fails = |finding: &Finding| {
            !finding.ignored && self.fail_on.is_some_and(|least| finding.severity >= least)
        };
        match (report.findings.iter().any(fails), report.errors.is_empty()) {
            (false, true) => Exit::Ok,
            (true, true) => Exit::Findings,
            // One plugin's failure does not hide another's finding.
            (true, false) if B::JOINS_REPORTS => Exit::Findings,
            (_, false) => Exit::Failed,
        }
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
