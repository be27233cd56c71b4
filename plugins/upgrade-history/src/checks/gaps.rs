//! The words for evidence that is missing or damaged.

use triage_plugin::{Check, Gap, Needed};
use triage_text as text;

use super::words;
use crate::model::cluster::{Cluster, Lack};
use crate::model::inputs::BadLines;

/// It judges the texts that the report is made from, and needs no others.
pub static RECORDS: Check<Cluster> = Check {
    name: "records",
    summary: "Every line of a ledger or log could be read and has a time",
    needs: &[Needed::Judged(&[], |cluster, _| of_lines(&cluster.inputs.bad_lines))],
    ..Check::EMPTY
};

/// `list` is `operators`, `pools` or `nodes`.
pub fn of_list(list: &str, lack: &Option<Lack>) -> Vec<Gap> {
    let reason = match lack {
        None => return Vec::new(),
        Some(Lack::NotRead(reason)) => reason.clone(),
        Some(Lack::Empty) => format!("the list of {list} is empty"),
        Some(Lack::NoStatus(names)) => {
            format!("the status of {} is missing", text::some_of(names, 5))
        }
        Some(Lack::FewerThanPool(pool)) => {
            format!("pool {pool} counts more nodes than the list of nodes has")
        }
        Some(Lack::FromLater) => "the nodes were saved later than the ClusterVersion and the \
            operators, so those are judged at their own newest time"
            .to_owned(),
    };
    vec![Gap::new(reason)]
}

/// Why `--to` has no answer.
pub fn why_no_answer(cluster: &Cluster) -> String {
    let mut gaps = of_list("operators", &cluster.gaps.operators);
    gaps.extend(of_list("pools", &cluster.gaps.pools));
    gaps.extend(of_list("nodes", &cluster.gaps.nodes));
    match gaps.first().map(|gap| &*gap.reason).or(cluster.drains.budgets.unknown()) {
        Some(reason) if !cluster.is_known_for_gate() => {
            format!("cannot tell if the update is safe: {reason}")
        }
        _ => "cannot tell if a precondition blocks the update".to_owned(),
    }
}

pub fn of_lines(bad_lines: &[(String, BadLines)]) -> Vec<Gap> {
    bad_lines.iter().map(describe).map(Gap::new).collect()
}

/// The lines of a ledger or an audit log that cannot be read.
pub fn damage(bad_lines: &[(String, BadLines)]) -> impl Iterator<Item = String> {
    let all = bad_lines.iter();
    all.filter(|(_, lines)| matches!(lines, BadLines::Ledger(_) | BadLines::Audit(_))).map(describe)
}

fn describe((file, lines): &(String, BadLines)) -> String {
    format!("{file}: {}", words::bad_lines(lines))
}
