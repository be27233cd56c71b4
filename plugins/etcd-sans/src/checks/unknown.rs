//! What could not be checked, and when that leaves the question unanswered.

use triage::text::some_of;
use triage::{Answer, Finding, Missing, Severity, Skipped};

use crate::catalogue;
use crate::evidence::certificate::Trust;
use crate::model::{Etcd, Layout, Location, Member, MemberCertificate, Role};

fn names(members: &[&Member]) -> String {
    some_of(&members.iter().map(|member| &member.name).collect::<Vec<_>>(), 5)
}

fn no_peer_certificate(etcd: &Etcd, members: &[&Member]) -> String {
    let evidence = etcd.evidence;
    let why = if let Some(damaged) = etcd.damaged.first() {
        damaged.to_string()
    } else if let Some(failure) = failure_of(&evidence.probes) {
        failure
    } else if etcd.unowned.iter().any(|cert| cert.role == Role::Peer && cert.node.is_none()) {
        "some files match no member. Put the member's name in their path, or use --pki-dir \
         MEMBER=DIR"
            .to_owned()
    } else {
        let hint = "Use --pki-dir or --probe, or pass PEM files with -f";
        match (etcd.layout, evidence.secrets.gap()) {
            (Layout::OpenShift, Some(gap)) => format!("{gap}. {hint}"),
            (Layout::OpenShift, None) => format!("no Secret has it. {hint}"),
            _ => format!("none was given. {hint}"),
        }
    };
    format!("no peer certificate was found for {}: {why}", names(members))
}

/// Why something that was asked for could not be read. Absence from the input is no failure.
fn failure_of<T>(answer: &Answer<T>) -> Option<String> {
    answer.gap().filter(|_| !matches!(answer.missing(), Some(Missing::NotInInput(_))))
}

/// Why a member list that was given cannot be used.
fn damaged_list<'a>(etcd: &'a Etcd) -> Option<&'a Missing> {
    etcd.membership.missing_list.as_ref().filter(|_| etcd.evidence.list_texts().next().is_some())
}

pub fn no_members(etcd: &Etcd) -> String {
    let evidence = etcd.evidence;
    let gap = etcd.membership.listed.gap().unwrap_or_default();
    let has_own_cause =
        damaged_list(etcd).is_some() || failure_of(&evidence.fetched_lists).is_some();
    if has_own_cause || !etcd.unowned.is_empty() {
        return gap;
    }
    match (failure_of(&evidence.openshift_pods), evidence.secrets.missing()) {
        (Some(failure), _) => failure,
        // This names any file that could not be used.
        (None, Some(missing)) => format!("{gap}. Also, {missing}"),
        (None, None) => gap,
    }
}

/// Why the question is not answered.
pub fn unanswered(etcd: &Etcd, findings: &[Finding]) -> Option<String> {
    let members = &etcd.members;
    if members.is_empty() {
        return Some(no_members(etcd));
    }
    if let Some(why) = damaged_list(etcd) {
        return Some(why.to_string());
    }
    let unknown = etcd.without_certificate(Role::Peer);
    let known: Vec<&MemberCertificate> =
        members.iter().filter_map(|member| member.in_use(Role::Peer)).collect();
    // Files are given for one node at a time, and a member that is coming or going has no Secret.
    let is_as_asked = etcd.damaged.is_empty()
        && failure_of(&etcd.evidence.probes).is_none()
        && known.iter().all(|cert| cert.location == Location::File);
    let is_joining_or_leaving =
        |member: &&Member| !member.is_started || member.name == "etcd-bootstrap";
    let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
    let is_answered = unknown.is_empty()
        || (!known.is_empty()
            && (has_error || is_as_asked || unknown.iter().all(is_joining_or_leaving)));
    (!is_answered).then(|| no_peer_certificate(etcd, &unknown))
}

pub fn skipped(etcd: &Etcd) -> Vec<Skipped> {
    let (evidence, members) = (etcd.evidence, &etcd.members);
    if members.is_empty() {
        return Vec::new();
    }
    let mut skipped = Vec::new();
    let mut skip = |check, reason: Option<String>| {
        skipped.extend(reason.map(|reason| Skipped::new(check, reason)));
    };
    let no_list = etcd.membership.missing_list.as_ref().map(Missing::to_string);
    skip(&catalogue::MEMBER_LIST, no_list.or(failure_of(&evidence.fetched_lists)));

    let (peer, mut serving) =
        (etcd.without_certificate(Role::Peer), etcd.without_certificate(Role::Serving));
    serving.retain(|member| peer.iter().all(|other| other.name != member.name));
    skip(&catalogue::CERTIFICATES, (!peer.is_empty()).then(|| no_peer_certificate(etcd, &peer)));
    let no_serving = || match serving.len() == members.len() {
        true => "no serving certificate was found".to_owned(),
        false => format!("no serving certificate was found for {}", names(&serving)),
    };
    skip(&catalogue::CERTIFICATES, (!serving.is_empty()).then(no_serving));
    for damaged in etcd.damaged.iter().skip(usize::from(!peer.is_empty())) {
        skip(&catalogue::CERTIFICATES, Some(damaged.to_string()));
    }

    let unchecked = members.iter().find(|member| {
        let has_no_roots = member.roots.of(Role::Peer).is_empty();
        let cert = member.in_use(Role::Peer);
        member.needs_peer_certificate()
            && cert.map_or(has_no_roots, |cert| member.trust(cert) == Trust::Unknown)
    });
    let why_unchecked = |member: &Member| match member.roots.of(Role::Peer) {
        [] => failure_of(&evidence.config_maps).unwrap_or("the peer CA was not found".to_owned()),
        _ => "the signature algorithm is not supported".to_owned(),
    };
    skip(&catalogue::TRUST, unchecked.map(why_unchecked));

    let is_placed = |member: &Member| !member.node_ips.is_empty();
    skip(&catalogue::NODES, evidence.nodes.gap().filter(|_| !members.iter().all(is_placed)));
    let pods = match etcd.layout {
        Layout::OpenShift => &evidence.openshift_pods,
        _ => &evidence.system_pods,
    };
    let has_all_pods = members.iter().all(|member| member.pod.is_some());
    skip(&catalogue::PODS, pods.gap().filter(|_| !has_all_pods && etcd.layout != Layout::K3s));
    skip(&catalogue::LOGS, evidence.logs.gap());
    skip(&catalogue::PROBE, failure_of(&evidence.probes));
    skipped
}
