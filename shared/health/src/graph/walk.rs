//! The one walk. It knows no kind: it follows what the rules suspect, until nothing is left.

use super::chain::{Chain, Link, Look};
use super::index::Graph;
use super::reference::{Kind, Ref};
use super::rules::{self, Next, Step, Suspect};

/// No real chain is this long.
const MOST_LINKS: usize = 16;

/// The chains from this object to its causes. There are none if it is well, or is not here. There
/// are several if its pods fail in different ways.
pub fn walk(graph: &Graph, head: &Ref) -> Vec<Chain> {
    let mut chains = Vec::new();
    if let Some(step) = rules::step(graph, head) {
        follow(graph, step, &[], &mut chains);
    }
    chains
}

/// `above` are the steps that led to this one.
fn follow(graph: &Graph, step: Step, above: &[Step], chains: &mut Vec<Chain>) {
    let path = [above, std::slice::from_ref(&step)].concat();
    let before = chains.len();
    let (Next::FirstOf(suspects) | Next::EachOf(suspects)) = &step.next;
    for suspect in suspects {
        if let Some(start) = path.iter().position(|own| own.link.object == suspect.object) {
            // A guess that leads back shows nothing.
            if suspect.is_inferred || path[start + 1..].iter().any(|own| own.link.is_inferred) {
                continue;
            }
            chains.push(circle(&path, start));
        } else if let Some(next) = unwell(graph, suspect)
            && path.len() < MOST_LINKS
        {
            follow(graph, next, &path, chains);
        }
        if chains.len() > before && matches!(step.next, Next::FirstOf(_)) {
            return;
        }
    }
    if chains.len() == before && !step.is_only_symptom {
        let mut cause = step.cause;
        if let (Some(Look::Above), Some(needing)) = (&cause.look, above.last()) {
            cause.look.clone_from(&needing.cause.look);
        }
        let links = Vec::from_iter(links(&path).into_iter().chain(step.leaf));
        chains.push(Chain { cause_at: links.len() - 1, links, cause });
    }
}

fn unwell(graph: &Graph, suspect: &Suspect) -> Option<Step> {
    let mut step = rules::step(graph, &suspect.object)?;
    if step.link.standing > suspect.at_least {
        return None;
    }
    step.link.is_inferred = suspect.is_inferred;
    if suspect.alike > 0 {
        step.link.state += &format!(", and {} more like it", suspect.alike);
    }
    if !suspect.nodes.is_empty() {
        step.link.nodes.clone_from(&suspect.nodes);
    }
    Some(step)
}

fn links(path: &[Step]) -> Vec<Link> {
    path.iter().map(|step| step.link.clone()).collect()
}

/// The last step depends on the one at `start`, as when a webhook blocks its own pods. Wherever a
/// walk enters the circle, it blames the same object: the one whose kind comes first.
fn circle(path: &[Step], start: usize) -> Chain {
    let cause_at = (start..path.len()).min_by_key(|&at| &path[at].link.object).unwrap_or(start);
    let (mut links, mut cause) = (links(path), path[cause_at].cause.clone());
    cause.is_definite = true;
    cause.why += match links[cause_at].object.kind {
        Kind::Webhook => ", and it blocks its own pods",
        _ => ", and what it needs depends on it",
    };
    let again = format!("depends on {} above", links[start].object.typed_name());
    links[path.len() - 1].evidence.push(again);
    Chain { links, cause, cause_at }
}
