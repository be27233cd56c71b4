//! The first line.

use triage_health::{Finding, OPERATOR_DOWN, Severity};
use triage_text::{count, some_of};

use crate::catalogue;
use crate::checks::unknown::no_members;
use crate::checks::words;
use crate::model::links::LinkResult;
use crate::model::signs::Health;
use crate::model::{Etcd, Member, Role};

/// Findings that the first line names one by one.
const MOST_HEADLINES: usize = 3;

pub fn of(etcd: &Etcd, findings: &[Finding]) -> String {
    let is_urgent =
        |it: &Finding| [catalogue::MEMBER_DOWN.name, catalogue::ETCD_ALARM.name].contains(&it.code);
    // What is known to be wrong comes before what is unknown.
    let is_unknown = etcd.members.iter().all(|member| member.peer_covered().is_none());
    let mut open: Vec<&Finding> =
        findings.iter().filter(|it| it.severity >= Severity::Warning).collect();
    open.retain(|it| {
        ![catalogue::QUORUM_AT_RISK.name, catalogue::SNAPSHOT_BLOCKED.name].contains(&it.code)
    });
    open.sort_by_key(|it| (std::cmp::Reverse(it.severity), !is_urgent(it)));
    let has_uncovered = etcd.members.iter().any(|member| member.peer_covered() == Some(false));
    open.retain(|it| !has_uncovered || it.code != catalogue::PEER_SAN_MISSING.name);
    let leads = |it: &&Finding| {
        is_urgent(it)
            || is_unknown
            || [catalogue::CLUSTER_SPLIT.name, catalogue::MEMBER_DEGRADED.name, OPERATOR_DOWN.name]
                .contains(&it.code)
            || (it.severity == Severity::Error && !has_uncovered)
            || (it.code == catalogue::SOURCES_DISAGREE.name && it.object.starts_with("member/"))
    };
    let (mut leading, mut others): (Vec<&Finding>, Vec<&Finding>) =
        open.into_iter().partition(leads);
    others.extend(leading.drain(MOST_HEADLINES.min(leading.len())..));
    let mut sentences: Vec<String> =
        leading.iter().filter_map(|it| it.links.headline.clone()).collect();

    if etcd.members.is_empty() {
        sentences.push(match etcd.elsewhere() {
            Some(why) if sentences.is_empty() => {
                format!("Not applicable: {}", words::elsewhere(why))
            }
            _ => format!("Unknown: {}", no_members(etcd)),
        });
        return sentences.join(". ") + ".";
    }
    if let Some(source) = etcd.membership.source.filter(|_| !etcd.membership.is_etcds_own()) {
        sentences.push(format!(
            "The peer URLs are unknown without etcd's member list. This result uses {} instead",
            words::member_source(source)
        ));
    }
    sentences.push(certificates(etcd));
    let failing = etcd.links.iter().filter(|link| link.result() == LinkResult::Fails).count();
    if failing > 0 {
        let verb = if failing == 1 { "fails" } else { "fail" };
        sentences.push(format!("{failing} of {} {verb}", count(etcd.links.len(), "link")));
    }
    let has_error = findings.iter().any(|it| it.severity == Severity::Error);
    let is_degraded = findings.iter().any(|it| it.code == catalogue::MEMBER_DEGRADED.name);
    if !has_error
        && !is_degraded
        && etcd.members.iter().all(|member| member.health == Health::Healthy)
    {
        sentences.push(match etcd.members.len() {
            1 => "The member is healthy".to_owned(),
            all => format!("All {all} members are healthy"),
        });
    }
    sentences.push(quorum(etcd));

    let mut codes: Vec<&str> = Vec::new();
    for finding in others.iter().filter(|it| !has_error || it.severity == Severity::Error) {
        if !codes.contains(&finding.code) {
            codes.push(finding.code);
        }
    }
    if !codes.is_empty() {
        let lead = if has_error || !leading.is_empty() {
            "Other findings"
        } else {
            "But there are findings"
        };
        sentences.push(format!("{lead}: {}", codes.join(", ")));
    }
    sentences.join(". ") + "."
}

fn certificates(etcd: &Etcd) -> String {
    let members = &etcd.members;
    let with = |state| -> Vec<&str> {
        members.iter().filter(|it| it.peer_covered() == state).map(|it| &*it.name).collect()
    };
    let (covered, uncovered, all) = (with(Some(true)).len(), with(Some(false)), members.len());
    let lacking = etcd.without_certificate(Role::Peer).len();
    let now = if members.iter().any(Member::is_next_uncovered) { " in use" } else { "" };
    match (covered, uncovered.len(), lacking) {
        (_, 1, _) => format!(
            "1 of {all} peer certificates does not cover the host that peers dial ({})",
            uncovered[0]
        ),
        (_, some @ 2.., _) => {
            format!("{some} of {all} peer certificates do not cover the host that peers dial")
        }
        _ if members.iter().any(Member::is_obfuscated) => {
            "Unknown: the peer URLs are obfuscated, so no certificate can be compared with them"
                .to_owned()
        }
        _ if members.iter().any(|it| it.may_run.is_some()) => {
            let unsure: Vec<&str> =
                members.iter().filter(|it| it.may_run.is_some()).map(|it| &*it.name).collect();
            format!(
                "Unknown: {} may run a faulty peer certificate from an earlier revision",
                some_of(&unsure, 3)
            )
        }
        (0, _, 0) => "Peers do not check each other's certificates".to_owned(),
        (0, ..) => {
            format!("Unknown: no peer certificate was found for the {}", count(all, "member"))
        }
        (_, _, 0) if all == 1 => {
            format!("The only member's peer certificate{now} covers its peer URL")
        }
        (_, _, 0) => format!("All {covered} peer certificates{now} cover the host that peers dial"),
        _ => format!(
            "Unknown: no peer certificate was found for {lacking} of {all} members. The other \
             members are covered"
        ),
    }
}

fn quorum(etcd: &Etcd) -> String {
    let Some(quorum) = &etcd.quorum else {
        return "Quorum is unknown, because there may be more members".to_owned();
    };
    let has = |result| etcd.links.iter().any(|link| link.result() == result);
    let voters = || etcd.members.iter().filter(|member| !member.is_learner);
    match quorum.survives_restart {
        Some(true) if voters().any(|it| it.health == Health::Unknown) => {
            "Quorum survives a restart, as far as certificates go".to_owned()
        }
        Some(true) if voters().any(Member::is_next_uncovered) => {
            "Until then, quorum survives a restart".to_owned()
        }
        Some(true) => "Quorum survives a restart".to_owned(),
        Some(false) if voters().filter(|it| it.health != Health::Down).count() < quorum.needed => {
            "Too few members are up for quorum".to_owned()
        }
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
