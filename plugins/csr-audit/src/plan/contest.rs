//! `--resolve-contests`: the words for its wait, and for what came of it.

use std::collections::BTreeSet;

use triage_plugin::write::{Outcome, State};
use triage_text as text;

use crate::model::Case;
use crate::model::contest::{Ending, Resolution};

pub fn caution(contested: &[&Case]) -> String {
    let nodes = BTreeSet::from_iter(contested.iter().map(|case| case.node()));
    format!(
        "Several keys claim the name {}. A running kubelet replaces its CSR after 15 minutes, and \
         a lost key does not. This waits until only one key is left, and approves its CSR. That \
         can take 20 minutes. It shows which key is in use, but not which host has it.",
        text::some_of(&Vec::from_iter(nodes), 5)
    )
}

pub fn waiting(resolution: &Resolution) -> String {
    let open = Vec::from_iter(
        resolution.endings().filter(|(_, ending)| ending.is_none()).map(|(node, _)| node),
    );
    format!(
        "Waiting until only one key claims the name {}. If you know the real CSR, approve it by \
         name.",
        text::some_of(&open, 5)
    )
}

fn has_winner(ending: Option<&Ending>) -> bool {
    ending.and_then(Ending::winner).is_some()
}

/// `None` is a wait that did not end.
pub fn outcome(node: &str, ending: Option<&Ending>) -> Outcome {
    let detail = match ending {
        Some(Ending::OneKey(winner)) => format!("only one key is left, with {}", winner.name),
        Some(Ending::Approved(winner)) => format!("someone else approved {}", winner.name),
        Some(Ending::NewRival(name)) => format!(
            "another key asked, with {name}. Two hosts claim this name, or its kubelet keeps \
             restarting. This run approved none of them"
        ),
        Some(Ending::NoKey) => "no key asked again. Check that its kubelet is running".to_owned(),
        Some(Ending::Deleted(name)) => format!(
            "still contested: {name} was deleted, which does not show that its key is gone. \
             Approve the real CSR by name"
        ),
        None => "still contested: the wait did not end".to_owned(),
    };
    let state = if has_winner(ending) { State::Done } else { State::NotDone };
    Outcome::new(format!("node/{node}"), state, detail)
}

/// Why the run fails, if a contest did not end with one key.
pub fn failure(resolution: &Resolution) -> Option<String> {
    let failed = resolution.endings().filter(|(_, ending)| !has_winner(*ending));
    let nodes = Vec::from_iter(failed.map(|(node, _)| node));
    (!nodes.is_empty())
        .then(|| format!("the contest for {} is not resolved", text::some_of(&nodes, 5)))
}
