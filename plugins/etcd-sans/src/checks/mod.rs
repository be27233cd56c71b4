//! The checks, and the wording of their findings.

mod advice;
mod alarms;
mod certificates;
mod conditions;
mod dates;
mod degraded;
mod etcdctl;
mod exits;
mod health;
mod logs;
mod member_list;
mod names;
mod nodes;
mod operator;
pub mod operator_steps;
mod order;
mod pods;
mod probe;
mod quorum;
pub mod refusal;
mod speed;
#[cfg(test)]
mod speed_tests;
mod timing;
mod trust;
pub mod unknown;
mod voters;
mod way_out;
pub mod words;

use triage_plugin::{Checked, Checks, Context};

use crate::model::Etcd;

/// Evidence is read in the order in which these first name it.
pub static CHECKS: Checks<Etcd> = Checks(&[
    &member_list::CHECK,
    &health::CHECK,
    &alarms::CHECK,
    &certificates::CHECK,
    &trust::CHECK,
    &nodes::CHECK,
    &pods::CHECK,
    &operator::CHECK,
    &logs::CHECK,
    &exits::CHECK,
    &speed::CHECK,
    &probe::CHECK,
    &voters::CHECK,
]);

/// Runs the checks, and then quotes the bad conditions that none of them explains.
pub fn run(etcd: &Etcd, context: &Context) -> Checked {
    let mut checked = CHECKS.run(etcd, context);
    conditions::add_unexplained(&mut checked.findings, etcd, context);
    order::sort(&mut checked, etcd);
    checked
}
