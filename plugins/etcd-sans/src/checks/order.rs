//! The order of a report: quorum, then member by member, then the rest.

use triage_health::{Code, Finding};
use triage_plugin::Checked;

use super::{operator, pods, words};
use crate::catalogue;
use crate::model::Etcd;

/// Of one member's findings, and of the rest. A code that is not here comes last.
const CODES: &[&Code] = &[
    &catalogue::QUORUM_AT_RISK,
    &catalogue::MEMBER_CANNOT_START,
    &catalogue::DISK_SLOW,
    &catalogue::NETWORK_SLOW,
    &catalogue::MEMBER_OVERLOADED,
    &catalogue::MEMBER_DOWN,
    &catalogue::ETCD_ALARM,
    &catalogue::DATABASE_NEAR_QUOTA,
    &catalogue::CLUSTER_SPLIT,
    &catalogue::SOURCES_DISAGREE,
    &catalogue::MEMBER_DEGRADED,
    &catalogue::PEER_SAN_MISSING,
    &catalogue::PEER_SOURCE_REFUSED,
    &catalogue::SERVING_SAN_MISSING,
    &catalogue::CERTIFICATE_EXPIRED,
    &catalogue::CERTIFICATE_EXPIRING,
    &catalogue::CERTIFICATE_UNTRUSTED,
    &catalogue::CERTIFICATE_UNFIT,
    &catalogue::CERTIFICATE_DIFFERS,
    &catalogue::SNAPSHOT_BLOCKED,
    &catalogue::NODE_ADDRESS_CHANGED,
    &catalogue::NODE_ADDRESS_UNCOVERED,
    &catalogue::LEGACY_MEMBER_POD,
    &catalogue::PEER_TLS_ERROR_LOGGED,
    &catalogue::PEER_URL_IS_NAME,
];

pub fn sort(checked: &mut Checked, etcd: &Etcd) {
    checked.order_by(CODES);
    checked.findings.sort_by_key(|finding| section(finding, etcd));

    // What is unknown of the operator is said before what is unknown of its pods.
    let place = |name| checked.skipped.iter().position(|skipped| skipped.check == name);
    if let (Some(pods), Some(operator)) = (place(pods::CHECK.name), place(operator::CHECK.name)) {
        checked.skipped.swap(pods, operator);
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Quorum,
    Member(usize),
    Rest,
}

fn section(finding: &Finding, etcd: &Etcd) -> Section {
    if finding.code == catalogue::QUORUM_AT_RISK.name {
        return Section::Quorum;
    }
    // A logged error may be over, so it follows what is wrong now.
    if finding.code == catalogue::PEER_TLS_ERROR_LOGGED.name {
        return Section::Rest;
    }
    let member = etcd.members.iter().position(|member| words::object(member) == finding.object);
    member.map_or(Section::Rest, Section::Member)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture;

    #[test]
    fn findings_go_member_by_member() {
        let expected = [
            (&catalogue::QUORUM_AT_RISK, "quorum"),
            (&catalogue::MEMBER_DOWN, "member/m0"),
            (&catalogue::PEER_SAN_MISSING, "member/m0"),
            (&triage_health::UNEXPLAINED_CONDITION, "member/m0"),
            (&catalogue::MEMBER_DOWN, "member/m1"),
            (&catalogue::MEMBER_DOWN, "member/stray"),
            (&catalogue::PEER_TLS_ERROR_LOGGED, "member/m0"),
        ];
        let findings = expected.iter().rev().map(|(code, object)| Finding::new(code, *object, ""));
        let mut checked = Checked { findings: findings.collect(), skipped: Vec::new() };
        sort(&mut checked, &Etcd::of(&fixture::listed(), &fixture::context()));
        let sorted = checked.findings.iter().map(|finding| (finding.code, &*finding.object));
        assert_eq!(Vec::from_iter(sorted), expected.map(|(code, object)| (code.name, object)));
    }
}
