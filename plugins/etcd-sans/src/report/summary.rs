//! The first line.

use triage::text::count;
use triage::{Finding, Severity};

use crate::catalogue;
use crate::checks::{no_members, words};
use crate::model::links::LinkResult;
use crate::model::{Etcd, Role};

pub fn of(etcd: &Etcd, findings: &[Finding]) -> String {
    if etcd.members.is_empty() {
        return format!("Unknown: {}.", no_members(etcd));
    }
    let mut sentences = vec![certificates(etcd)];
    let failing = etcd.links.iter().filter(|link| link.result() == LinkResult::Fails).count();
    if failing > 0 {
        let verb = if failing == 1 { "fails" } else { "fail" };
        sentences.push(format!("{failing} of {} {verb}", count(etcd.links.len(), "link")));
    }
    sentences.push(quorum(etcd));
    let mut summary = sentences.join(". ") + ".";

    let about_links =
        [&catalogue::QUORUM_AT_RISK, &catalogue::SNAPSHOT_BLOCKED].map(|code| code.name);
    let has_uncovered = etcd.members.iter().any(|member| member.peer_covered() == Some(false));
    let least = if has_uncovered { Severity::Error } else { Severity::Warning };
    let mut others: Vec<&str> = Vec::new();
    for finding in findings.iter().filter(|finding| finding.severity >= least) {
        let is_said = about_links.contains(&finding.code)
            || (has_uncovered && finding.code == catalogue::PEER_SAN_MISSING.name);
        if !is_said && !others.contains(&finding.code) {
            others.push(finding.code);
        }
    }
    if !others.is_empty() {
        let lead = if has_uncovered { "Other findings" } else { "But there are findings" };
        summary += &format!(" {lead}: {}.", others.join(", "));
    }
    match etcd.membership.source.filter(|_| !etcd.membership.is_etcds_own()) {
        Some(source) => format!(
            "The peer URLs are unknown without etcd's member list. This result uses {} \
             instead. {summary}",
            words::member_source(source)
        ),
        None => summary,
    }
}

fn certificates(etcd: &Etcd) -> String {
    let members = &etcd.members;
    let with = |state| members.iter().filter(|member| member.peer_covered() == state).count();
    let (covered, uncovered) = (with(Some(true)), with(Some(false)));
    let (unknown, all) = (etcd.without_certificate(Role::Peer).len(), members.len());
    match (covered, uncovered, unknown) {
        (0, 0, 0) => "Peers do not check each other's certificates".to_owned(),
        (0, 0, _) => {
            format!("Unknown: no peer certificate was found for the {}", count(all, "member"))
        }
        (_, 0, 0) if all == 1 => {
            "The only member's peer certificate covers its peer URL".to_owned()
        }
        (_, 0, 0) => format!("All {covered} peer certificates cover the host that peers dial"),
        (_, 0, _) => format!(
            "Unknown: no peer certificate was found for {unknown} of {all} members. The other \
             members are covered"
        ),
        (_, 1, _) => format!(
            "1 of {all} peer certificates does not cover the host that peers \
             dial"
        ),
        _ => format!(
            "{uncovered} of {all} peer certificates do not cover the host that peers \
             dial"
        ),
    }
}

fn quorum(etcd: &Etcd) -> String {
    let Some(quorum) = &etcd.quorum else {
        return "Quorum is unknown, because there may be more members".to_owned();
    };
    let has = |result| etcd.links.iter().any(|link| link.result() == result);
    match quorum.survives_restart {
        Some(true) => "Quorum survives a restart".to_owned(),
        Some(false) if !quorum.has_spare_voter() => {
            format!("With {}, any restart pauses etcd", count(quorum.voters, "voting member"))
        }
        Some(false) => "Quorum would NOT survive a restart".to_owned(),
        None if has(LinkResult::DependsOnDns) && !has(LinkResult::Unknown) => {
            "DNS decides whether quorum survives a restart".to_owned()
        }
        None => "It is unknown whether quorum survives a restart".to_owned(),
    }
}
