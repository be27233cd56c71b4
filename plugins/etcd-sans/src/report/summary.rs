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
    let mut clauses = vec![certificates_clause(etcd)];
    let failing = etcd.links.iter().filter(|link| link.result() == LinkResult::Fails).count();
    if failing > 0 {
        let verb = if failing == 1 { "fails" } else { "fail" };
        clauses.push(format!("{failing} of {} {verb}", count(etcd.links.len(), "link")));
    }
    clauses.push(quorum_clause(etcd));
    let mut summary = clauses.join("; ") + ".";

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
        let lead = if has_uncovered { "Also" } else { "But see" };
        summary += &format!(" {lead}: {}.", others.join(", "));
    }
    match etcd.membership.source.filter(|_| !etcd.membership.is_etcds_own()) {
        Some(source) => format!(
            "What peers dial is unknown, without the member list. Going by {}: {summary}",
            words::member_source(source)
        ),
        None => summary,
    }
}

fn certificates_clause(etcd: &Etcd) -> String {
    let members = &etcd.members;
    let with = |state| members.iter().filter(|member| member.peer_covered() == state).count();
    let (covered, uncovered) = (with(Some(true)), with(Some(false)));
    let (unknown, all) = (etcd.without_certificate(Role::Peer).len(), members.len());
    match (covered, uncovered, unknown) {
        (0, 0, 0) => "Peers check no certificate of each other".to_owned(),
        (0, 0, _) => {
            format!("Unknown: no peer certificate of the {} was found", count(all, "member"))
        }
        (_, 0, 0) if all == 1 => {
            "The one member's peer certificate holds the host of its peer URL".to_owned()
        }
        (_, 0, 0) => format!("All {covered} peer certificates hold the host that peers dial"),
        (_, 0, _) => format!(
            "Unknown for {unknown} of {all} members, whose peer certificate was not \
             found; the rest are covered"
        ),
        (_, 1, _) => format!("1 of {all} peer certificates lacks the host that peers dial"),
        _ => format!("{uncovered} of {all} peer certificates lack the host that peers dial"),
    }
}

fn quorum_clause(etcd: &Etcd) -> String {
    let Some(quorum) = &etcd.quorum else {
        return "quorum is unknown, as there may be more members".to_owned();
    };
    let has = |result| etcd.links.iter().any(|link| link.result() == result);
    match quorum.survives_restart {
        Some(true) => "quorum survives a restart".to_owned(),
        Some(false) if !quorum.has_spare_voter() => {
            format!("with {}, any restart pauses etcd", count(quorum.voters, "voter"))
        }
        Some(false) => "quorum would NOT survive a restart".to_owned(),
        None if has(LinkResult::DependsOnDns) && !has(LinkResult::Unknown) => {
            "whether quorum survives a restart depends on DNS".to_owned()
        }
        None => "whether quorum survives a restart is unknown".to_owned(),
    }
}
