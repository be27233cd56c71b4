//! The order of the findings.

use std::cmp::Reverse;

use triage_health::{Code, Finding, OPERATOR_DOWN, UNEXPLAINED_CONDITION};

use super::links;
use crate::catalogue::{self, Operand};
use crate::model::Rollouts;

/// These follow an operand's other findings, such as a failed rollout.
static LATER: [&Code; 6] = [
    &OPERATOR_DOWN,
    &catalogue::POD_UNHEALTHY,
    &catalogue::REVISION_BLOCKED,
    &catalogue::CONFIG_REJECTED,
    &UNEXPLAINED_CONDITION,
    &catalogue::UNSUPPORTED_OVERRIDE,
];

/// Worst first, and then by operand. What no operator's status speaks of comes last.
pub fn place(finding: &Finding, rollouts: &Rollouts) -> impl Ord + use<> {
    let is_subject = |operand: &Operand| finding.links.subject == Some(links::subject(*operand));
    let operand = Operand::ALL.into_iter().find(is_subject);
    let is_in_status = operand.is_some_and(|operand| is_in_status(finding, operand, rollouts));
    let by_code = LATER.iter().position(|code| code.name == finding.code);
    (Reverse(finding.severity), !is_in_status, operand, by_code)
}

fn is_in_status(finding: &Finding, operand: Operand, rollouts: &Rollouts) -> bool {
    let Some(rollout) = rollouts.known.iter().find(|rollout| rollout.operand == operand) else {
        return false;
    };
    match finding.object.strip_prefix(&format!("{operand}/")) {
        Some(node) => rollout.node(node).is_some(),
        None => finding.code != OPERATOR_DOWN.name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tests::*;

    #[test]
    fn what_the_status_speaks_of_comes_first() {
        let evidence = [evidence(&[node(2, 0)])];
        let rollouts = Rollouts::of(&evidence, &context());
        let in_order = [
            (&catalogue::INSTALLER_FAILED, "kube-apiserver/unlisted"),
            (&catalogue::POD_UNHEALTHY, "kube-apiserver/m0"),
            (&catalogue::UNSUPPORTED_OVERRIDE, "kube-apiserver"),
            (&OPERATOR_DOWN, "deployment/kube-apiserver-operator"),
            (&catalogue::POD_UNHEALTHY, "kube-apiserver/unlisted"),
        ];
        let places = in_order.map(|(code, object)| {
            place(
                &Finding::new(code, object, "").of(links::subject(Operand::KubeApiserver)),
                &rollouts,
            )
        });
        assert!(places.is_sorted_by(|a, b| a < b));
    }
}
