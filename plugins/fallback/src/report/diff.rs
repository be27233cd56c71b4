//! `diff`: what differs between two revisions.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use triage_plugin::{Context, Gap, Report};
use triage_text as text;

use crate::catalogue::Operand;
use crate::checks::describe::describe;
use crate::checks::revisions;
use crate::checks::words::{self, not_compared};
use crate::evidence::Evidence;
use crate::model::compare::{Change, Comparison, Detail, compare};
use crate::model::diff::{NoPair, choose, pair};

/// The structural difference between two revisions.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct RevisionDiff {
    pub operand: Option<Operand>,
    pub from: Option<u32>,
    pub to: Option<u32>,
    /// Null if the revisions could not be compared.
    pub changes: Option<Vec<ChangeReport>>,
}

/// One difference.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ChangeReport {
    /// The ConfigMap or Secret, without its revision.
    pub object: String,
    /// The key of the ConfigMap.
    pub key: Option<String>,
    /// The place within that key's document.
    pub path: Option<String>,
    /// Null if it was not there, or is content that is never shown.
    pub from: Value,
    pub to: Value,
    /// The change in words; for a long value, the parts that went and came.
    pub description: Vec<String>,
}

impl From<Change> for ChangeReport {
    fn from(Change { object, key, detail }: Change) -> Self {
        let difference = match detail {
            Detail::Value(difference) => difference,
            Detail::Unseen(change) => {
                let description = vec![words::unseen(change)];
                return Self {
                    object,
                    key,
                    path: None,
                    from: Value::Null,
                    to: Value::Null,
                    description,
                };
            }
        };
        let path = &difference.path;
        let description = describe(path, difference.from.as_ref(), difference.to.as_ref());
        let path = if path.0.is_empty() { None } else { Some(path.to_string()) };
        let (from, to) = difference.masked();
        Self { object, key, path, from, to, description }
    }
}

pub fn build(
    evidence: &[Evidence],
    asked: (Option<u32>, Option<u32>),
    context: &Context,
) -> Report<RevisionDiff> {
    let unknown = |body, reason: String| {
        let summary = format!("Cannot compare the revisions: {reason}.");
        Report::new(context, summary, body, Vec::new(), Vec::new()).unanswered(reason)
    };
    let Some(evidence) = choose(evidence, context) else {
        return unknown(RevisionDiff::default(), "no operand was read".to_owned());
    };
    let operand = evidence.operand;
    let latest = evidence.resource().ok().and_then(|operator| operator.status.latest);
    let mut body = RevisionDiff { operand: Some(operand), ..RevisionDiff::default() };
    let (from, to) = match pair(evidence, latest, asked, context) {
        Ok(pair) => pair,
        Err(why) => return unknown(body, no_pair(why, operand)),
    };
    (body.from, body.to) = (Some(from), Some(to));
    let comparison = match compare(operand, &evidence.revisions, latest, (from, to)) {
        Ok(comparison) => comparison,
        Err(why) => return unknown(body, format!("{operand} {}", not_compared(&why))),
    };
    let summary = format!("{operand} revision {from} to {to}: {}.", verdict(&comparison));
    let gaps = comparison.gaps.iter().map(not_compared).map(Gap::new);
    let skipped = gaps.map(|gap| revisions::CHECK.skipped(gap)).collect();
    body.changes = Some(comparison.changes.into_iter().map(Into::into).collect());
    let report = Report::new(context, summary, body, Vec::new(), skipped);
    match &comparison.unknown {
        Some(why) => report.unanswered(not_compared(why)),
        None => report,
    }
}

fn no_pair(why: NoPair, operand: Operand) -> String {
    match why {
        NoPair::Unknown(why) => why.to_owned(),
        NoPair::NoRevision => format!("there are no revisions of {operand}"),
        NoPair::NoneBefore(latest) => {
            format!("{operand} has no revision before {latest} to compare it with")
        }
    }
}

fn verdict(comparison: &Comparison) -> String {
    if comparison.unknown.is_some() {
        return "cannot tell if the config changed".to_owned();
    }
    match comparison.changes.len() {
        0 if comparison.gaps.is_empty() => "no change".to_owned(),
        0 => "no change in what could be compared".to_owned(),
        changes => text::count(changes, "change"),
    }
}
