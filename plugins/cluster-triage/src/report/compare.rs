//! Holds a report against an earlier one.

use jiff::SignedDuration;
use triage_client::{Clock, Error};
use triage_health::Finding;
use triage_plugin::{Report, Skipped};
use triage_text as text;

use super::since::{Comparison, Earlier, Since};
use super::triage::Triage;
use crate::catalogue::{ALERTS_CHECK, JOINED_SPEC, Part};
use crate::model::comparison::{Fate, Witness};
use crate::model::differences::Values;
use crate::model::snapshot::{Fact, Sight, Snapshot};

/// Two API servers may differ by this much.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(1);

pub fn snapshot(report: &Report<Triage>) -> Result<Snapshot, Error> {
    let read_back = report.json().and_then(|json| serde_json::from_str(&json));
    read_back.map_err(|error| Error::Failed(format!("cannot compare the report: {error}")))
}

/// Why the earlier report cannot be compared with this one.
pub fn objection(report: &Report<Triage>, now: &Snapshot, earlier: &Snapshot) -> Option<String> {
    if let Some(why) = earlier.lack_of_answer() {
        return Some(format!("it has nothing to compare with: {why}"));
    }
    if let Some(sign) = earlier.sign_of_another_cluster(now) {
        return Some(format!("it is of another cluster: {sign}"));
    }
    let is_later = earlier.as_of.duration_since(now.as_of) > CLOCK_SKEW;
    (is_later && report.clock != Clock::NewestInFiles).then(|| {
        let [theirs, ours] = [earlier.as_of, now.as_of].map(text::time);
        format!("it is from {theirs}, which is after {ours}; give the older one to --since")
    })
}

pub fn add_changes(report: &mut Report<Triage>, now: &Snapshot, earlier: &Snapshot) {
    let (before, after) = (earlier.problems(), now.problems());
    let mut comparison = Comparison {
        since: Since { as_of: earlier.as_of, state: earlier.state },
        resolved: Vec::new(),
        unknown: Vec::new(),
        differences: Values::of(now).since(&Values::of(earlier)),
    };
    for problem in &before {
        let (list, reason) = match problem.fate(&after, report) {
            Fate::Stays => continue,
            Fate::Resolved => (&mut comparison.resolved, None),
            Fate::Unknown(why) => (&mut comparison.unknown, Some(why)),
        };
        let (cause, summary) = (problem.cause.clone(), problem.summary.clone());
        list.push(Earlier { cause, summary, severity: problem.severity, reason });
    }
    for (problem, own) in report.body.problems.iter_mut().zip(&after) {
        problem.change = Some(own.change_since(&before));
    }
    report.body.comparison = Some(comparison);
}

impl Witness for Report<Triage> {
    fn doubt(&self, fact: &Fact, then: &Sight) -> Option<String> {
        if fact.plugin == Part::ClusterTriage {
            return doubt_about_alerts(self);
        }
        let of_trace = || {
            let trace = &self.body.parts.reports.workload_trace.body;
            let mut objects = std::iter::once(&fact.object).chain(&fact.chain);
            objects.find_map(|object| trace.doubt_about(object))
        };
        doubt_about_checks(self, fact, then).or_else(|| match fact.plugin {
            Part::WorkloadTrace => of_trace(),
            Part::UpgradeHistory => doubt_about_target(self, then),
            _ => None,
        })
    }

    fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

fn doubt_about_alerts(report: &Report<Triage>) -> Option<String> {
    match report.skipped.iter().find(|skipped| skipped.check == ALERTS_CHECK) {
        Some(skipped) => Some(skipped.reason.clone()),
        None => report.body.alerts.is_none().then(|| "no alerts were read".to_owned()),
    }
}

fn doubt_about_target(report: &Report<Triage>, then: &Sight) -> Option<String> {
    let target = report.body.parts.reports.upgrade_history.body.target.as_ref();
    let earlier =
        then.target.as_ref().filter(|own| target.is_none_or(|now| now.version != **own))?;
    Some(format!("it was found with --to {earlier}"))
}

/// A check that was skipped in the same way before did not hide the finding then.
fn doubt_about_checks(report: &Report<Triage>, fact: &Fact, then: &Sight) -> Option<String> {
    let outlines = report.body.parts.outlines();
    let code = JOINED_SPEC.codes.iter().find(|code| code.name == fact.code);
    let looking = code.and_then(|code| {
        Some((code, outlines.iter().find(|own| own.part == fact.plugin && (own.looks_for)(code))?))
    });
    let Some((code, outline)) = looking else {
        return Some(format!("this run does not look for {}", fact.code));
    };
    let is_new = |skipped: &&Skipped| {
        let name = format!("{}/{}", fact.plugin.name(), skipped.check);
        !then.skipped.iter().any(|old| old.check == name && old.reason == skipped.reason)
    };
    let mut lost = outline.skipped.iter().filter(is_new);
    let hiding = lost.find(|skipped| !skipped.expected || skipped.may_hide(code));
    outline.errors.first().or(hiding.map(|skipped| &skipped.reason)).cloned()
}
