//! The parsers of cluster text. Each takes any string, and none can fail or panic.

pub(crate) mod alerts;
pub(crate) mod audit;
pub(crate) mod drain;
mod fingerprint;
pub(crate) mod log;
pub(crate) mod machine;
pub(crate) mod payload;
mod quoted;
mod risks;
pub(crate) mod statement;

pub use alerts::{BudgetAlert, budget_alerts};
pub use drain::{HeldPod, held_pods, node_reports};
pub(crate) use fingerprint::fingerprint;
pub use payload::{PayloadNews, Stage, Verdict, payload};
pub use risks::{Precondition, Risks, risks};
pub use statement::{Clause, Form, Statement, statement};
use triage_client::{Fold, Line};

/// Reads an operator's log, and gives the number of lines that mattered.
pub fn log_lines(text: &str) -> usize {
    kept::<log::Log>(text)
}

/// Reads the machine config controller's log, and gives the number of lines that mattered.
pub fn drain_lines(text: &str) -> usize {
    kept::<drain::DrainLog>(text)
}

/// Reads an audit log, and gives the number of lines that mattered.
pub fn audit_lines(text: &str) -> usize {
    kept::<audit::Audit>(text)
}

/// Reads a ledger, and gives the number of lines that mattered.
pub fn ledger_lines(text: &str) -> usize {
    kept::<super::ledger::Ledger>(text)
}

fn kept<F: Fold>(text: &str) -> usize {
    let mut fold = F::default();
    text.lines().filter(|line| fold.line(line) != Line::Dropped).count()
}
