//! What became of each CSR, and what was missing to judge it, in words.

use std::collections::BTreeSet;

use triage_client::{Answer, Missing};
use triage_plugin::Page;
use triage_plugin::write::{Outcome, State};
use triage_text as text;

use crate::catalogue::Verdict;
use crate::checks::words;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::model::Case;
use crate::model::approve::Hold;

/// A table lists this many of the CSRs that were left pending. The summary counts them all.
const LEFT_SHOWN: usize = 20;

pub fn of_csr(name: &str, state: State, detail: impl ToString) -> Outcome {
    Outcome::new(format!("csr/{name}"), state, detail)
}

/// Why a CSR was left pending.
pub fn held(hold: Hold, case: &Case) -> String {
    match hold {
        Hold::Never(Verdict::Other) => words::because(case),
        Hold::Never(verdict) => format!("{}: {}", verdict.name(), words::because(case)),
        Hold::Superseded => format!("superseded by {}", case.superseded_by.map_or("", Csr::name)),
        Hold::Hidden => format!("it cannot be approved from these files: {}", words::because(case)),
        Hold::Contested if case.has_granted_rival => {
            format!("contested: another key was already approved for the node name {}", case.node())
        }
        Hold::Contested => {
            format!("contested: another key also claims the node name {}", case.node())
        }
        Hold::NeedsAllow(_) => format!("only {}", words::verdict(case)),
    }
}

/// Of the CSRs that were left pending, those that this `-o` format lists.
pub fn fold_left(left: &[Outcome], format: &str) -> Vec<Outcome> {
    Page::new(format != "table").fold(left, LEFT_SHOWN).0.to_vec()
}

pub fn count_done(outcomes: &[Outcome]) -> usize {
    outcomes.iter().filter(|outcome| outcome.state == State::Done).count()
}

/// Why the run failed, if any of these is not done.
pub fn failure(outcomes: &[Outcome], done: &str) -> Option<String> {
    let failed = outcomes.len() - count_done(outcomes);
    let is_certain = outcomes.iter().all(|outcome| outcome.state != State::Unknown);
    let not = if is_certain { "not" } else { "not known to be" };
    (failed > 0).then(|| format!("{} {not} {done}", text::count(failed, "CSR")))
}

/// A caution for each piece of evidence that a verdict would have used.
pub fn evidence_gaps(evidence: &Evidence) -> Vec<String> {
    let extents = evidence.extents();
    let failed = extents.iter().filter_map(Answer::failed_read);
    let failed = failed.chain(evidence.cluster_api_machines.failed_read()).map(Missing::reason);
    let gaps = failed.chain(evidence.csrs.unknown()).chain(evidence.nodes.unknown());
    let caution = |gap| format!("Some evidence is missing: {gap}.");
    BTreeSet::from_iter(gaps).into_iter().map(caution).collect()
}
