//! `diff`: what differs between two revisions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use triage::{Body, Cell, Context, Page, Report, Skipped, Tone, text};

use crate::codes;
use crate::compare::secret::masked;
use crate::compare::{Change, Detail, compare, describe};
use crate::diagnosis::Diagnosis;
use crate::gather::Evidence;
use crate::operand::Operand;

/// Lines of one change that a page shows unless it is wide.
const LINES_SHOWN: usize = 12;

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
            Detail::Unseen(words) => {
                let (from, to, description) = (Value::Null, Value::Null, vec![words]);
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

/// The operand that the user most likely means: one in trouble, then one that is moving. Numbers
/// given by the user do not move the choice, as every operand has a revision 7.
fn choose<'a>(evidence: &'a [Evidence], context: &Context) -> Option<&'a Evidence> {
    evidence.iter().min_by_key(|evidence| match Diagnosis::of(evidence, context) {
        Ok(diagnosis) if diagnosis.trouble.is_some() => 0,
        Ok(diagnosis) if !diagnosis.is_settled() => 1,
        Ok(_) => 2,
        Err(_) if !evidence.revisions.kept.is_empty() => 3,
        Err(_) => 4,
    })
}

/// The last good and the failed revision, the two ends of a rollout, or else the newest two.
fn default_pair(evidence: &Evidence, latest: u32, context: &Context) -> Option<(u32, u32)> {
    let diagnosis = Diagnosis::of(evidence, context).ok();
    let trouble = diagnosis.as_ref().and_then(|diagnosis| diagnosis.trouble.as_ref());
    let nodes = diagnosis.iter().flat_map(|diagnosis| &diagnosis.nodes);
    let behind = nodes.filter_map(|node| node.current_revision).min().filter(|old| *old < latest);
    let previous = evidence.revisions.kept.range(..latest).next_back().map(|(number, _)| *number);
    (trouble.and_then(|trouble| trouble.last_good.zip(trouble.failed)))
        .or(behind.or(previous).map(|from| (from, latest)))
}

fn pair(
    evidence: &Evidence,
    latest: Option<u32>,
    asked: (Option<u32>, Option<u32>),
    context: &Context,
) -> Result<(u32, u32), String> {
    let operand = evidence.operand;
    let Some(latest) = latest.or(evidence.revisions.kept.keys().next_back().copied()) else {
        return Err(match (evidence.resource(), &evidence.revisions.gap) {
            (Err(_), Some(gap)) => gap.clone(),
            _ => format!("there are no revisions of {operand}"),
        });
    };
    match asked {
        (Some(from), to) => Ok((from, to.unwrap_or(latest))),
        (None, _) => default_pair(evidence, latest, context).ok_or_else(|| {
            let none = format!("{operand} has no revision before {latest} to compare it with");
            evidence.revisions.gap.clone().unwrap_or(none)
        }),
    }
}

pub fn analyse(
    evidence: &[Evidence],
    asked: (Option<u32>, Option<u32>),
    context: &Context,
) -> Report<RevisionDiff> {
    let unknown = |body, reason: String| {
        let summary = format!("The difference is unknown: {reason}.");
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
        Err(reason) => return unknown(body, reason),
    };
    (body.from, body.to) = (Some(from), Some(to));
    let comparison = match compare(operand, &evidence.revisions, latest, (from, to)) {
        Ok(comparison) => comparison,
        Err(reason) => return unknown(body, format!("{operand} {reason}")),
    };
    let found = match (comparison.changes.len(), &comparison.blind) {
        (_, Some(_)) => "whether the config changed is unknown".to_owned(),
        (0, None) if comparison.gaps.is_empty() => "no change".to_owned(),
        (0, None) => "no change in what could be compared".to_owned(),
        (changes, None) => text::count(changes, "change"),
    };
    let summary = format!("{operand} revision {from} to {to}: {found}.");
    let skipped = comparison.gaps.iter().map(|gap| Skipped::new(&codes::REVISIONS, gap)).collect();
    body.changes = Some(comparison.changes.into_iter().map(Into::into).collect());
    let report = Report::new(context, summary, body, Vec::new(), skipped);
    comparison.blind.into_iter().fold(report, Report::unanswered)
}

impl Body for RevisionDiff {
    const KIND: &'static str = "RevisionDiff";

    fn render(report: &Report<Self>, page: &mut Page) {
        let changes = report.body.changes.as_deref().unwrap_or_default();
        for group in changes.chunk_by(|a, b| a.object == b.object) {
            page.heading(&group[0].object);
            let mut shown: Vec<(&ChangeReport, usize)> = Vec::new();
            let mut places = BTreeMap::new();
            for change in group {
                let within = in_container(change).filter(|_| !page.is_wide());
                let next = shown.len();
                let at = within.map_or(next, |within| {
                    *places.entry((within, &change.description)).or_insert(next)
                });
                match shown.get_mut(at) {
                    Some((_, repeats)) => *repeats += 1,
                    None => shown.push((change, 0)),
                }
            }
            shown.into_iter().for_each(|(change, repeats)| render_change(change, repeats, page));
        }
    }
}

/// The place within a container. An image or a variable usually changes in all of them at once.
fn in_container(change: &ChangeReport) -> Option<&str> {
    let (_, container) = change.path.as_deref()?.split_once("ontainers[")?;
    Some(container.split_once(']')?.1)
}

fn render_change(change: &ChangeReport, repeats: usize, page: &mut Page) {
    let is_main_key = matches!(change.key.as_deref(), Some("config.yaml" | "pod.yaml"));
    let key = change.key.as_deref().filter(|_| !is_main_key || change.path.is_none());
    let mut place = key.into_iter().chain(change.path.as_deref()).collect::<Vec<_>>().join(" ");
    if repeats > 0 {
        place += &format!(" (and in {})", text::count(repeats, "more container"));
    }
    match &change.description[..] {
        [only] if place.is_empty() => page.paragraph("  ", only),
        [only] => page.paragraph("  ", format!("{place}: {only}")),
        lines => {
            page.paragraph("  ", format!("{place}:"));
            let shown = if page.is_wide() { lines.len() } else { LINES_SHOWN };
            for line in lines.iter().take(shown) {
                let tone = if line.starts_with('+') { Tone::Good } else { Tone::Warning };
                page.line(["    ".into(), Cell::new(line, tone)]);
            }
            if lines.len() > shown {
                page.line([format!("    and {} more, shown by -o wide", lines.len() - shown)]);
            }
        }
    }
}
