//! An even number of voting members, which is often a replacement that was never finished.

use triage_health::{Code, Finding, Next, Severity};
use triage_plugin::Check;

use super::member_list;
use crate::model::Etcd;

static EVEN_VOTERS: Code = Code {
    name: "even-voters",
    severity: Severity::Info,
    summary: "etcd has 4 or more voting members, and their number is even",
    meaning: "Four members survive one failure, as three do. But a write needs three of them, and \
        a network that splits them in half leaves no quorum. It is normal while a member is \
        replaced.",
    action: "Finish the replacement by removing the old member. Or add one more.",
};

/// It has the name and the evidence of `member-list`, and is skipped with it.
pub static CHECK: Check<Etcd> = Check {
    codes: &[&EVEN_VOTERS],
    blind_spots: None,
    findings: |etcd, _| Vec::from_iter(even(etcd)),
    ..member_list::CHECK
};

fn even(etcd: &Etcd) -> Option<Finding> {
    let voters = etcd.quorum.as_ref()?.voters;
    // Only etcd's own list tells a learner from a voter. Two members are a supported layout.
    if !etcd.membership.is_etcds_own() || voters < 4 || voters % 2 == 1 {
        return None;
    }
    // A member that is down has its own finding, with the safe way to remove it.
    if etcd.voters().any(|member| member.down().is_some()) {
        return None;
    }
    let fewer = voters - 1;
    let message =
        format!("etcd has {voters} voting members. {fewer} would survive as many failures.");
    let next = Next::advice("If a member was replaced, remove the old one.");
    Some(Finding::new(&EVEN_VOTERS, "members", message).suggest(next))
}
