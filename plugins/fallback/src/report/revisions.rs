//! `revisions`: the revisions that are kept, each with its reason and where it runs.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage::{Body, Cell, Context, Page, Report, Skipped, Table, Tone, text};

use crate::codes;
use crate::diagnosis::node::Node;
use crate::diagnosis::{Diagnosis, Survey};
use crate::gather::Evidence;
use crate::operand::Operand;

/// The revisions of each operand.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RevisionList {
    pub operands: Vec<OperandRevisions>,
}

/// One operand's revisions.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OperandRevisions {
    pub name: Operand,
    pub latest_revision: Option<u32>,
    /// Newest first: those that are kept, and those that a node's status names.
    pub revisions: Vec<RevisionReport>,
}

/// One revision.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RevisionReport {
    pub revision: u32,
    pub created: Option<Timestamp>,
    /// What differed from the revision just before it, in the operator's words.
    pub reason: Option<String>,
    /// Its ConfigMaps are gone. Null if that is unknown.
    pub pruned: Option<bool>,
    /// The operator has not finished copying it.
    pub incomplete: bool,
    pub running_on: Vec<String>,
    pub target_of: Vec<String>,
    /// The nodes whose last failure it is, even if that is over.
    pub failed_on: Vec<String>,
}

fn list(diagnosis: &Diagnosis) -> OperandRevisions {
    let (revisions, nodes) = (&diagnosis.evidence.revisions, &diagnosis.nodes);
    let named = (nodes.iter())
        .flat_map(|node| [node.running_revision, node.target_revision, node.failed_revision])
        .chain([diagnosis.latest()]);
    let numbers: BTreeSet<u32> = revisions.kept.keys().copied().chain(named.flatten()).collect();
    let report = |number: u32| {
        let kept = revisions.kept.get(&number);
        let names = |field: fn(&Node) -> Option<u32>| {
            let matching = nodes.iter().filter(|node| field(node) == Some(number));
            matching.map(|node| node.name.clone()).collect()
        };
        let is_whole = revisions.gap.is_none() && !revisions.kept.is_empty();
        RevisionReport {
            revision: number,
            created: kept.and_then(|kept| kept.created()),
            reason: kept.and_then(|kept| kept.reason()).map(str::to_owned),
            pruned: (kept.is_some() || is_whole).then_some(kept.is_none()),
            incomplete: kept.is_some_and(|kept| kept.is_incomplete()),
            running_on: names(|node| node.running_revision),
            target_of: names(|node| node.target_revision),
            failed_on: names(|node| node.failed_revision),
        }
    };
    OperandRevisions {
        name: diagnosis.operand,
        latest_revision: diagnosis.latest(),
        revisions: numbers.into_iter().rev().map(report).collect(),
    }
}

pub fn analyse(evidence: &[Evidence], context: &Context) -> Report<RevisionList> {
    let survey = Survey::of(evidence, context);
    let operands: Vec<OperandRevisions> = survey.diagnoses.iter().map(list).collect();
    let latest = operands.iter().map(|operand| match operand.latest_revision {
        Some(latest) => format!("{} {latest}", operand.name),
        None => format!("{} none", operand.name),
    });
    let summary = match survey.unanswered() {
        Some(reason) if operands.is_empty() => format!("The revisions are unknown: {reason}."),
        _ => format!("Latest revisions: {}.", latest.collect::<Vec<_>>().join(", ")),
    };
    let mut skipped = survey.skipped();
    for Diagnosis { evidence, .. } in &survey.diagnoses {
        let gap = evidence.revisions.gap.as_ref();
        skipped.extend(gap.map(|gap| Skipped::new(&codes::REVISIONS, gap)));
    }
    let report = Report::new(context, summary, RevisionList { operands }, Vec::new(), skipped);
    survey.unanswered().into_iter().fold(report, Report::unanswered)
}

impl Body for RevisionList {
    const KIND: &'static str = "RevisionList";

    fn render(report: &Report<Self>, page: &mut Page) {
        for operand in report.body.operands.iter().filter(|it| !it.revisions.is_empty()) {
            let mut table = Table::new([operand.name.name(), "CREATED", "NODES", "REASON"]);
            let mut newer: Option<u32> = None;
            for revision in &operand.revisions {
                let number = revision.revision;
                if let Some(newer) = newer.replace(number).filter(|newer| newer - number > 1) {
                    table.row(between(number, newer, revision.pruned.is_some()));
                }
                table.row(row(revision, page.is_wide()));
            }
            page.table(table);
        }
    }
}

fn between(older: u32, newer: u32, is_known: bool) -> [Cell; 4] {
    let range = match newer - older {
        2 => (older + 1).to_string(),
        _ => format!("{}-{}", older + 1, newer - 1),
    };
    [&*range, "", "", if is_known { "pruned" } else { "unknown" }]
        .map(|it| Cell::new(it, Tone::Faint))
}

fn row(revision: &RevisionReport, is_wide: bool) -> [String; 4] {
    let roles = [
        ("runs on", &revision.running_on),
        ("target of", &revision.target_of),
        ("failed on", &revision.failed_on),
    ];
    let nodes =
        roles.iter().filter(|(_, nodes)| !nodes.is_empty()).map(|(role, nodes)| {
            match nodes.len() > 1 && !is_wide {
                true => format!("{role} {} nodes", nodes.len()),
                false => format!("{role} {}", nodes.join(", ")),
            }
        });
    let reason = match (&revision.reason, revision.pruned) {
        (Some(reason), _) => reason.replace(',', ", "),
        (None, Some(true)) => "pruned".to_owned(),
        (None, _) => "unknown".to_owned(),
    };
    [
        revision.revision.to_string(),
        revision.created.map(text::time).unwrap_or_default(),
        nodes.collect::<Vec<_>>().join("; "),
        if revision.incomplete { format!("incomplete; {reason}") } else { reason },
    ]
}
