//! The first line: the headlines of the first problems, and then the plugin's own answer.

use std::cmp::Reverse;

use triage_health::{Finding, OPERATOR_DOWN, Severity};
use triage_text::{count, some_of};

use crate::catalogue::{
    CLUSTER_SPLIT, DISK_SLOW, ETCD_ALARM, LEADER_UNSTABLE, MEMBER_CANNOT_START, MEMBER_DEGRADED,
    MEMBER_DOWN, MEMBER_LISTS_DIFFER, MEMBER_OVERLOADED, MEMBER_SLOW, NETWORK_SLOW,
    PEER_SAN_MISSING, QUORUM_AT_RISK, SNAPSHOT_BLOCKED, SOURCES_DISAGREE,
};
use crate::checks::{unknown, words};
use crate::model::links::LinkResult;
use crate::model::signs::Health;
use crate::model::{Etcd, Member, Role};

/// Findings that the first line names one by one.
const MOST_HEADLINES: usize = 3;

pub fn of(etcd: &Etcd, findings: &[Finding]) -> String {
    let (leading, mut others) = split(etcd, findings);
    let mut sentences = Vec::from_iter(leading.iter().map(|finding| finding.headline().to_owned()));
    if etcd.members.is_empty() {
        sentences.push(match etcd.elsewhere() {
            Some(why) if leading.is_empty() => format!("Not applicable: {}", words::elsewhere(why)),
            _ => format!("Unknown: {}", unknown::no_members(etcd)),
        });
        return sentences.join(". ") + ".";
    }
    sentences.extend(stand_in(etcd));
    sentences.push(certificates(etcd));
    sentences.extend(failing_links(etcd));
    let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
    if has_error {
        others.retain(|finding| finding.severity == Severity::Error);
    } else if !findings.iter().any(is_unwell) {
        sentences.extend(all_healthy(etcd));
    }
    sentences.push(quorum(etcd));
    if !others.is_empty() {
        let is_first = leading.is_empty() && !has_error;
        let lead = if is_first { "But there are findings" } else { "Other findings" };
        sentences.push(format!("{lead}: {}", codes(&others)));
    }
    sentences.join(". ") + "."
}

/// The findings that lead by their headlines, and those that are only listed by their codes.
fn split<'a>(etcd: &Etcd, findings: &'a [Finding]) -> (Vec<&'a Finding>, Vec<&'a Finding>) {
    // Then the sentence on the certificates is the headline of their problem.
    let has_uncovered = etcd.members.iter().any(|member| member.peer_covered() == Some(false));
    // What is known to be wrong comes before what is unknown.
    let is_unknown = etcd.members.iter().all(|member| member.peer_covered().is_none());

    let mut open =
        Vec::from_iter(findings.iter().filter(|finding| finding.severity >= Severity::Warning));
    open.retain(|finding| !is_in_answer(finding, has_uncovered));
    open.retain(|finding| finding.code != MEMBER_DOWN.name || !is_explained(finding, findings));
    open.sort_by_key(|finding| {
        (
            Reverse(finding.severity),
            !is_urgent(finding),
            finding.code == MEMBER_DOWN.name && findings.iter().any(is_cause),
        )
    });

    let (mut leading, mut others) = (Vec::new(), Vec::new());
    for (place, finding) in open.into_iter().enumerate() {
        let is_foremost = !has_uncovered && (place == 0 || finding.severity == Severity::Error);
        if is_foremost || is_unknown || is_about_health(finding) {
            leading.push(finding);
        } else {
            others.push(finding);
        }
    }
    others.extend(leading.drain(MOST_HEADLINES.min(leading.len())..));
    (leading, others)
}

/// Whether the sentences on certificates, links and quorum say it already.
fn is_in_answer(finding: &Finding, has_uncovered: bool) -> bool {
    [QUORUM_AT_RISK.name, SNAPSHOT_BLOCKED.name].contains(&finding.code)
        || (has_uncovered && finding.code == PEER_SAN_MISSING.name)
}

/// Whether another headline says that this member does not run, and why.
fn is_explained(down: &Finding, findings: &[Finding]) -> bool {
    let mut exits = findings.iter().filter(|other| other.code == MEMBER_CANNOT_START.name);
    exits.any(|exit| {
        exit.object == down.object
            || down.links.causes.iter().any(|cause| Some(cause) == exit.links.subject.as_ref())
    })
}

fn is_slow(finding: &Finding) -> bool {
    [DISK_SLOW.name, NETWORK_SLOW.name, MEMBER_OVERLOADED.name, MEMBER_SLOW.name]
        .contains(&finding.code)
}

/// Members that pass their health check are then not called healthy.
fn is_unwell(finding: &Finding) -> bool {
    is_slow(finding)
        || [MEMBER_DEGRADED.name, LEADER_UNSTABLE.name, MEMBER_LISTS_DIFFER.name]
            .contains(&finding.code)
}

/// It tells why members may be down.
fn is_cause(finding: &Finding) -> bool {
    is_slow(finding) || finding.code == MEMBER_CANNOT_START.name
}

fn is_urgent(finding: &Finding) -> bool {
    is_cause(finding) || [MEMBER_DOWN.name, ETCD_ALARM.name].contains(&finding.code)
}

/// The answer says nothing of these, so they are named even behind another problem.
fn is_about_health(finding: &Finding) -> bool {
    is_urgent(finding)
        || is_unwell(finding)
        || [CLUSTER_SPLIT.name, OPERATOR_DOWN.name].contains(&finding.code)
        || (finding.code == SOURCES_DISAGREE.name && finding.object.starts_with("member/"))
}

fn codes(findings: &[&Finding]) -> String {
    let mut codes: Vec<&str> = Vec::new();
    for finding in findings {
        if !codes.contains(&finding.code) {
            codes.push(finding.code);
        }
    }
    codes.join(", ")
}

fn stand_in(etcd: &Etcd) -> Option<String> {
    if etcd.membership.is_etcds_own() {
        return None;
    }
    let source = words::member_source(etcd.membership.source?);
    Some(format!(
        "The peer URLs are unknown without etcd's member list. This result uses {source} instead"
    ))
}

fn certificates(etcd: &Etcd) -> String {
    let (members, all) = (&etcd.members, etcd.members.len());
    match etcd.members_where(|member| member.peer_covered() == Some(false))[..] {
        [] => {}
        [Member { name, .. }] => {
            return format!(
                "1 of {all} peer certificates does not cover the host that peers dial ({name})"
            );
        }
        ref uncovered => {
            let some = uncovered.len();
            return format!(
                "{some} of {all} peer certificates do not cover the host that peers dial"
            );
        }
    }
    if let Some(why) = why_coverage_is_unknown(etcd) {
        return format!("Unknown: {why}");
    }
    let covered = etcd.members_where(|member| member.peer_covered() == Some(true)).len();
    let now = if members.iter().any(Member::is_next_uncovered) { " in use" } else { "" };
    if covered == 0 {
        "Peers do not check each other's certificates".to_owned()
    } else if all == 1 {
        format!("The only member's peer certificate{now} covers its peer URL")
    } else {
        format!("All {covered} peer certificates{now} cover the host that peers dial")
    }
}

fn why_coverage_is_unknown(etcd: &Etcd) -> Option<String> {
    if etcd.members.iter().any(Member::is_obfuscated) {
        let why = "the peer URLs are obfuscated, so no certificate can be compared with them";
        return Some(why.to_owned());
    }
    let unsure = etcd.members_where(|member| member.may_run.is_some());
    if !unsure.is_empty() {
        let names = some_of(&Vec::from_iter(unsure.iter().map(|member| &member.name)), 3);
        return Some(format!("{names} may run a faulty peer certificate from an earlier revision"));
    }
    let (lacking, all) = (etcd.without_certificate(Role::Peer).len(), etcd.members.len());
    if lacking == 0 {
        return None;
    }
    if etcd.members.iter().all(|member| member.peer_covered().is_none()) {
        return Some(format!("no peer certificate was found for the {}", count(all, "member")));
    }
    Some(format!(
        "no peer certificate was found for {lacking} of {all} members. The other members are \
         covered"
    ))
}

fn failing_links(etcd: &Etcd) -> Option<String> {
    let links = count(etcd.links.len(), "link");
    match etcd.links.iter().filter(|link| link.result() == LinkResult::Fails).count() {
        0 => None,
        1 => Some(format!("1 of {links} fails")),
        failing => Some(format!("{failing} of {links} fail")),
    }
}

fn all_healthy(etcd: &Etcd) -> Option<String> {
    if etcd.members.iter().any(|member| member.health != Health::Healthy) {
        return None;
    }
    Some(match etcd.members.len() {
        1 => "The member is healthy".to_owned(),
        all => format!("All {all} members are healthy"),
    })
}

fn quorum(etcd: &Etcd) -> String {
    let Some(quorum) = &etcd.quorum else {
        let why = if etcd.membership.other_views.is_empty() {
            "there may be more members"
        } else {
            "the lists differ"
        };
        return format!("Quorum is unknown, because {why}");
    };
    let up = etcd.voters().filter(|member| member.health != Health::Down).count();
    let sentence = match quorum.survives_restart {
        Some(true) if etcd.voters().any(|member| member.health == Health::Unknown) => {
            "Quorum survives a restart, as far as certificates go"
        }
        Some(true) if etcd.voters().any(Member::is_next_uncovered) => {
            "Until then, quorum survives a restart"
        }
        Some(true) => "Quorum survives a restart",
        Some(false) if up < quorum.needed => "Too few members are up for quorum",
        Some(false) if !quorum.has_spare_voter() => {
            &format!("With {}, any restart pauses etcd", count(quorum.voters, "voting member"))
        }
        Some(false) => "Quorum would NOT survive a restart",
        None if etcd.has_link(LinkResult::DependsOnDns) && !etcd.has_link(LinkResult::Unknown) => {
            "DNS decides whether quorum survives a restart"
        }
        None => "It is unknown whether quorum survives a restart",
    };
    sentence.to_owned()
}

#[cfg(test)]
mod tests {
    use triage_health::Code;

    use super::*;
    use crate::model::fixture;

    #[test]
    fn a_finding_of_any_code_leads_if_it_is_the_first_problem() {
        let new = |severity| {
            let code = Code { name: "new", severity, ..MEMBER_DOWN };
            Finding::new(&code, "member/m1", "It is new.")
        };
        let down = || Finding::new(&MEMBER_DOWN, "member/m2", "").titled("m2 is down");
        // m0's IP SAN, and the findings; then how the line starts.
        let cases = [
            ("10.0.0.0", vec![new(Severity::Info)], "All 3 peer certificates"),
            ("10.0.0.0", vec![new(Severity::Warning)], "It is new. All 3"),
            ("10.0.0.0", vec![new(Severity::Warning), down()], "m2 is down. All 3"),
            ("10.0.0.0", vec![new(Severity::Error), down()], "m2 is down. It is new. All 3"),
            ("10.0.0.9", vec![new(Severity::Warning)], "1 of 3 peer certificates"),
            ("10.0.0.9", vec![down()], "m2 is down. 1 of 3 peer certificates"),
        ];
        let evidence = fixture::listed();
        for (san, findings, start) in cases {
            let mut etcd = Etcd::of(&evidence, &fixture::context());
            for (member, ip) in etcd.members.iter_mut().zip([san, "10.0.0.1", "10.0.0.2"]) {
                member.certificates.push(fixture::peer_file("", &[ip]));
            }
            let line = of(&etcd, &findings);
            assert!(line.starts_with(start), "{line}");
        }
    }
}
