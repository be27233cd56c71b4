//! Findings and skipped checks, with their wording.

mod advice;
mod gate;
mod requests;
pub mod timeline;
mod updates;
pub mod words;

use triage::{Commands, Finding, Skipped};

use crate::catalogue;
use crate::model::History;
use crate::model::inputs::BadLines;

pub fn findings(history: &History, commands: &Commands) -> Vec<Finding> {
    let mut findings = Vec::new();
    let standing = history.refused.iter().filter(|refusal| refusal.standing);
    findings.extend(standing.map(|refusal| requests::refused(refusal, history, commands)));
    findings.extend(requests::will_be_blocked(history, commands));
    if let Some(gate) = &history.gate {
        findings.extend(gate::blocked(gate, commands));
        findings.extend(gate::not_recommended(gate, history));
        findings.extend(gate::unhealthy_operators(gate, commands));
        findings.extend(gate::paused_pools(gate, commands));
        findings.extend(gate::force_left_set(history, commands));
    }
    findings.extend(updates::unfinished(history, commands));
    for (index, update) in history.updates.iter().enumerate() {
        findings.extend(updates::forced(update));
        let next = history.updates[..index].last();
        findings.extend(next.and_then(|next| updates::abandoned(update, next)));
    }
    findings
}

pub fn skipped(history: &History) -> Vec<Skipped> {
    let inputs = history.inputs;
    // Events cover only the requests of the last hours, so a file without them lacks little.
    let has_request = history.version.spec.desired_update.is_some() || history.updates.len() > 1;
    let gaps = [
        (&catalogue::OPERATORS, history.operators.gap()),
        (&catalogue::EVENTS, inputs.events.gap().filter(|_| has_request)),
        (&catalogue::POOLS, history.gate.as_ref().and(inputs.pools.unknown()).map(Into::into)),
    ];
    let gaps = gaps.into_iter().filter_map(|(check, gap)| Some(Skipped::new(check, gap?)));
    skipped_lines(&inputs.bad_lines).chain(gaps).collect()
}

fn skipped_lines(bad_lines: &[(String, BadLines)]) -> impl Iterator<Item = Skipped> {
    bad_lines.iter().map(|(file, lines)| {
        Skipped::new(&catalogue::RECORDS, format!("{file}: {}", words::bad_lines(lines)))
    })
}
