//! `--resolve-contests`: the deletions, and the words for what came of them.

use triage::text;
use triage::write::{Change, Outcome, Recheck, State, Step};

use super::change::{describe, target};
use crate::model::contest::{Ending, Resolution, SLOWEST_KUBELET};
use crate::model::{Audit, Case};

pub fn deletion(case: &Case) -> Step {
    let summary = format!("delete: {}, contested", describe(case.csr));
    Step { summary, target: target(case.csr), change: Change::Delete }
}

pub fn caution() -> String {
    format!(
        "The contested CSRs are backed up and deleted. A running kubelet then asks again. If only \
         one key has asked for a node name after {}, its CSR is approved. That shows which key is \
         in use, but not which host has it.",
        text::duration(SLOWEST_KUBELET)
    )
}

pub fn waiting(resolution: &Resolution) -> String {
    let open =
        Vec::from_iter(resolution.endings().filter(|(_, it)| it.is_none()).map(|(node, _)| node));
    format!(
        "Waiting {} for the kubelet of {} to ask again.",
        text::duration(resolution.period),
        text::some_of(&open, 5)
    )
}

pub fn recheck(planned: &Step, audit: &Audit) -> Recheck {
    match audit.find(&planned.target.name).filter(|case| case.csr.meta.uid == planned.target.uid) {
        None => Recheck::Done("it was already deleted".to_owned()),
        Some(case) if case.has_granted_rival => {
            Recheck::Drop("another key was approved for its node meanwhile".to_owned())
        }
        Some(case) if case.csr.is_pending() => Recheck::Send(deletion(case)),
        Some(case) => Recheck::Drop(format!("it is now {}", case.csr.state.name())),
    }
}

/// `None` is a wait that did not end.
pub fn outcome(node: &str, ending: Option<&Ending>) -> Outcome {
    let detail = match ending {
        Some(Ending::OneKey(winner)) => format!("only one key came back, with {}", winner.name),
        Some(Ending::SeveralKeys(names)) => format!(
            "{} keys came back ({}). Two hosts claim this name, or its kubelet keeps restarting. \
             This run approved none of them",
            names.len(),
            text::some_of(names, 5)
        ),
        Some(Ending::NoKey) => "no key came back. Check that its kubelet is running".to_owned(),
        Some(Ending::NotDeleted(name)) => format!("still contested: {name} was not deleted"),
        None => "still contested: the wait for its kubelet did not end".to_owned(),
    };
    let state =
        if matches!(ending, Some(Ending::OneKey(_))) { State::Done } else { State::NotDone };
    Outcome::new(format!("node/{node}"), state, detail)
}

/// Why the run fails, if a contest did not end with one key.
pub fn failure(resolution: &Resolution) -> Option<String> {
    let failed = resolution.endings().filter(|(_, it)| !matches!(it, Some(Ending::OneKey(_))));
    let nodes = Vec::from_iter(failed.map(|(node, _)| node));
    (!nodes.is_empty())
        .then(|| format!("the contest for {} is not resolved", text::some_of(&nodes, 5)))
}
