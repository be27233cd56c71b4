//! What could not be checked, and when that leaves the question unanswered.

use triage::text::{count, some_of};
use triage::{Answer, Finding, Missing, Severity, Skipped};

use crate::catalogue;
use crate::evidence::certificate::Trust;
use crate::model::health::Health;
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
    let is_joining_or_leaving = |member: &&Member| !member.is_started || member.is_bootstrap();
    let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
    let is_answered = unknown.is_empty()
        || (!known.is_empty() && (is_as_asked || unknown.iter().all(is_joining_or_leaving)));
    let why = (!is_answered).then(|| no_peer_certificate(etcd, &unknown));
    why.or_else(|| not_compared(etcd)).filter(|_| !has_error)
}

/// Why certificates that were found say nothing of their members.
fn not_compared(etcd: &Etcd) -> Option<String> {
    let hidden: Vec<&Member> = etcd.members.iter().filter(|it| it.is_obfuscated()).collect();
    if !hidden.is_empty() {
        return Some(format!("the peer URL of {} is obfuscated", names(&hidden)));
    }
    let (member, copy) = etcd.members.iter().find_map(|it| Some((it, it.may_run.as_ref()?)))?;
    Some(format!(
        "it is unknown which revision {} runs, and {} has a faulty peer certificate for it. Pass \
         etcds/cluster too",
        member.name, copy.origin
    ))
}

/// Why one of etcd's own replies is lacking. `command` gives it.
fn no_reply(etcd: &Etcd, command: &str) -> String {
    let failure = failure_of(&etcd.evidence.health);
    let hint =
        || format!("pass the output of `etcdctl {command} -w json` with -f, or use --endpoints");
    failure.or_else(|| failure_of(&etcd.evidence.fetched_lists)).unwrap_or_else(hint)
}

fn no_health(etcd: &Etcd) -> Option<String> {
    let unknown: Vec<&Member> =
        etcd.members.iter().filter(|it| it.health == Health::Unknown).collect();
    let why = no_reply(etcd, "endpoint health --cluster");
    if !unknown.is_empty() {
        return Some(format!(
            "the health of {} is unknown: {why}",
            match unknown.len() == etcd.members.len() {
                true => "the members".to_owned(),
                false => names(&unknown),
            }
        ));
    }
    let unasked: Vec<&Member> = etcd
        .members
        .iter()
        .filter(|it| {
            it.health == Health::Healthy && !it.was_checked && !it.is_learner && !it.is_obfuscated()
        })
        .collect();
    // A dump that has some of etcd's replies has lost this one.
    let is_lost = !etcd.evidence.health.known().is_empty() && !unasked.is_empty();
    is_lost.then(|| format!("etcd's own health check of {} is missing: {why}", names(&unasked)))
}

fn no_alarms(etcd: &Etcd) -> Option<String> {
    let lacks_size =
        |it: &Member| it.status.is_none() && it.health != Health::Down && !it.is_learner;
    if !etcd.has_alarm_list {
        Some(format!("etcd's alarms are unknown: {}", no_reply(etcd, "alarm list")))
    } else {
        let why = no_reply(etcd, "endpoint status --cluster");
        etcd.members.iter().any(lacks_size).then(|| format!("a database's size is unknown: {why}"))
    }
}

/// A dump that has the log of one etcd pod should have them all.
fn no_pod_log(etcd: &Etcd) -> Option<String> {
    let logs = etcd.evidence.logs.known().iter().filter_map(|log| log.origin.pod.as_ref());
    let has_log = |name: &str| logs.clone().any(|log| log.pod == name && !log.previous);
    let lacks_log = |member: &&Member| {
        member.pod.is_some_and(|pod| pod.runs_etcd() && !has_log(&pod.metadata.name))
    };
    let lacking: Vec<&Member> = etcd.members.iter().filter(lacks_log).collect();
    (logs.clone().next().is_some() && !lacking.is_empty())
        .then(|| format!("the input has no current log of {}", names(&lacking)))
}

pub fn skipped(etcd: &Etcd) -> Vec<Skipped> {
    let (evidence, members) = (etcd.evidence, &etcd.members);
    if members.is_empty() {
        let damaged = etcd.damaged_replies.iter().map(|why| Skipped::new(&catalogue::HEALTH, why));
        return damaged
            .chain(failure_of(&evidence.logs).map(|why| Skipped::new(&catalogue::LOGS, why)))
            .collect();
    }
    let mut skipped = Vec::new();
    let mut skip = |check, reason: Option<String>| {
        skipped.extend(reason.map(|reason| Skipped::new(check, reason)));
    };
    let no_list = etcd.membership.missing_list.as_ref().map(Missing::to_string);
    skip(&catalogue::MEMBER_LIST, no_list.or(failure_of(&evidence.fetched_lists)));
    let unlisted: Vec<&String> = etcd.unlisted.keys().collect();
    let is_short = etcd.quorum.is_none() && !unlisted.is_empty();
    skip(
        &catalogue::MEMBER_LIST,
        is_short.then(|| format!("it may be cut or old: it lacks {}", some_of(&unlisted, 5))),
    );

    for why in &etcd.damaged_replies {
        skip(&catalogue::HEALTH, Some(why.clone()));
    }
    skip(&catalogue::HEALTH, no_health(etcd));
    skip(&catalogue::ALARMS, no_alarms(etcd));
    skip(&catalogue::CERTIFICATES, not_compared(etcd));

    let (peer, mut serving) =
        (etcd.without_certificate(Role::Peer), etcd.without_certificate(Role::Serving));
    serving.retain(|member| peer.iter().all(|other| other.name != member.name));
    skip(&catalogue::CERTIFICATES, (!peer.is_empty()).then(|| no_peer_certificate(etcd, &peer)));
    let no_serving = || match serving.len() == members.len() {
        true => "no serving certificate was found".to_owned(),
        false => format!("no serving certificate was found for {}", names(&serving)),
    };
    skip(&catalogue::CERTIFICATES, (!serving.is_empty()).then(no_serving));
    let has_metrics = |member: &Member| member.in_use(Role::Metrics).is_some();
    let metrics: Vec<&Member> =
        members.iter().filter(|it| it.in_use(Role::Peer).is_some() && !has_metrics(it)).collect();
    // The folder on an OpenShift node has all three certificates of every member.
    let mut in_use = members.iter().flat_map(Member::all_in_use);
    let is_expected =
        in_use.any(|it| it.role == Role::Metrics || it.origin.contains("etcd-all-certs/"));
    let no_metrics = || format!("no metrics certificate was found for {}", names(&metrics));
    skip(&catalogue::CERTIFICATES, (!metrics.is_empty() && is_expected).then(no_metrics));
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
    let is_apart =
        evidence.nodes.is_complete() && members.iter().all(|it| it.node_object.is_none());
    let apart = is_apart.then(|| match evidence.list_texts().next() {
        Some(list) => format!("no member in {} runs on a Node of this cluster", list.origin.name),
        None => "no member runs on a Node of this cluster".to_owned(),
    });
    skip(
        &catalogue::NODES,
        evidence.nodes.gap().filter(|_| !members.iter().all(is_placed)).or(apart),
    );
    let has_no_operator = evidence.operator.first().is_none() && !evidence.is_before(4);
    let no_operator = evidence.operator.gap().unwrap_or("there is no etcds/cluster".to_owned());
    skip(
        &catalogue::OPERATOR,
        (etcd.layout == Layout::OpenShift && has_no_operator).then_some(no_operator),
    );
    // Without these, it is unknown whether the operator runs, and whether a reissue is safe.
    let state = [
        evidence.operator_deployment.failed_read(),
        evidence.operator_pods.failed_read(),
        evidence.version.failed_read(),
    ];
    let unread = state.into_iter().flatten().next().filter(|_| etcd.layout == Layout::OpenShift);
    skip(&catalogue::OPERATOR, unread.filter(|_| !has_no_operator).map(Missing::to_string));
    let pods = match etcd.layout {
        Layout::OpenShift => &evidence.openshift_pods,
        _ => &evidence.system_pods,
    };
    let has_all_pods = members.iter().all(|member| member.pod.is_some());
    skip(
        &catalogue::PODS,
        pods.gap().filter(|_| !has_all_pods && !matches!(etcd.layout, Layout::K3s | Layout::Talos)),
    );
    let is_outside_pods = members.iter().all(|it| it.pod.is_some_and(|pod| !pod.runs_etcd()));
    let outside = "etcd runs outside its pods on this cluster. Pass its log with -f".to_owned();
    skip(
        &catalogue::LOGS,
        evidence.logs.gap().map(|gap| if is_outside_pods { outside } else { gap }),
    );
    skip(&catalogue::LOGS, no_pod_log(etcd).filter(|_| evidence.logs.is_complete()));
    for log in evidence.logs.known().iter().filter(|log| log.content.damaged > 0) {
        let (name, lines) = (&log.origin.name, count(log.content.damaged, "line"));
        let why = format!("{name}: {lines} with a certificate error may be truncated or wrapped");
        skip(&catalogue::LOGS, Some(why));
    }
    skip(&catalogue::PROBE, failure_of(&evidence.probes));
    skipped
}
