//! `diff`: what differs between two revisions.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use triage_plugin::{Context, Report, Skipped};
use triage_text as text;

use crate::catalogue::{self, Operand};
use crate::checks::describe::describe;
use crate::checks::words::{self, not_compared};
use crate::evidence::Evidence;
use crate::model::compare::secret::masked;
use crate::model::compare::{Change, Detail, compare};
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
        match detail {
            Detail::Unseen(change) => {
                let (from, to, description) =
                    (Value::Null, Value::Null, vec![words::unseen(change)]);
                Self { object, key, path: None, from, to, description }
            }
            Detail::Value(value) => {
                let shown = |side: &Option<Value>| {
                    side.as_ref().map_or(Value::Null, |side| masked(&value.path, side))
                };
                Self {
                    object,
                    key,
                    path: (!value.path.0.is_empty()).then(|| value.path.to_string()),
                    from: shown(&value.from),
                    to: shown(&value.to),
                    description: describe(&value.path, value.from.as_ref(), value.to.as_ref()),
                }
            }
        }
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
        Err(NoPair::Unknown(why)) => return unknown(body, why.to_owned()),
        Err(NoPair::NoRevision) => {
            return unknown(body, format!("there are no revisions of {operand}"));
        }
        Err(NoPair::NoneBefore(latest)) => {
            return unknown(
                body,
                format!("{operand} has no revision before {latest} to compare it with"),
            );
        }
    };
    (body.from, body.to) = (Some(from), Some(to));
    let comparison = match compare(operand, &evidence.revisions, latest, (from, to)) {
        Ok(comparison) => comparison,
        Err(why) => return unknown(body, format!("{operand} {}", not_compared(&why))),
    };
    let found = match (comparison.changes.len(), &comparison.unknown) {
        (_, Some(_)) => "cannot tell if the config changed".to_owned(),
        (0, None) if comparison.gaps.is_empty() => "no change".to_owned(),
        (0, None) => "no change in what could be compared".to_owned(),
        (changes, None) => text::count(changes, "change"),
    };
    let summary = format!("{operand} revision {from} to {to}: {found}.");
    let skipped = comparison
        .gaps
        .iter()
        .map(|gap| Skipped::new(&catalogue::REVISIONS, not_compared(gap)))
        .collect();
    body.changes = Some(comparison.changes.into_iter().map(Into::into).collect());
    let report = Report::new(context, summary, body, Vec::new(), skipped);
    comparison.unknown.iter().map(not_compared).fold(report, Report::unanswered)
}
