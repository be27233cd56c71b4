//! What could not be checked, and when that leaves the question unanswered.

use crate::catalogue::Check;
use triage_client::{Answer, Missing, SourceKind};
use triage_plugin::{Context, Skipped};
use triage_text::{count, some_of};

use crate::catalogue;
use crate::model::health::Health;
use crate::model::{Etcd, Layout, Location, Member, MemberCertificate, Role};
use triage_health::certificate::Trust;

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
        "some files match no member. Put the member's name in their path, or run `kubectl etcd-sans \
         --pki-dir MEMBER=DIR`"
            .to_owned()
    } else {
        let hint = "Pass PEM files with -f, or run `kubectl etcd-sans --pki-dir DIR` or `kubectl etcd-sans --probe`";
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

/// Why the members are unknown.
pub fn unanswered(etcd: &Etcd) -> Option<String> {
    if etcd.members.is_empty() {
        return Some(no_members(etcd));
    }
    damaged_list(etcd).map(Missing::to_string)
}

/// Why the members' certificates cannot be called sound.
pub fn doubt(etcd: &Etcd) -> Option<String> {
    let members = &etcd.members;
    let unknown = etcd.without_certificate(Role::Peer);
    let known: Vec<&MemberCertificate> =
        members.iter().filter_map(|member| member.in_use(Role::Peer)).collect();
    // Files are given for one node at a time, and a member that is coming or going has no Secret.
    let is_as_asked = etcd.damaged.is_empty()
        && failure_of(&etcd.evidence.probes).is_none()
        && known.iter().all(|cert| cert.location == Location::File);
    let is_joining_or_leaving = |member: &&Member| !member.is_started || member.is_bootstrap();
    let is_answered = unknown.is_empty()
        || (!known.is_empty() && (is_as_asked || unknown.iter().all(is_joining_or_leaving)));
    let why = (!is_answered).then(|| no_peer_certificate(etcd, &unknown));
    why.or_else(|| not_compared(etcd))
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
    let evidence = etcd.evidence;
    if let Some(failure) =
        failure_of(&evidence.health).or_else(|| failure_of(&evidence.fetched_lists))
    {
        return failure;
    }
    if etcd.lacked_tls {
        return "etcdctl ran without TLS flags, and the member serves only TLS".to_owned();
    }
    format!(
        "pass the output of `etcdctl {command} -w json` with -f, or run `kubectl etcd-sans --endpoints URL`"
    )
}

fn unknown_health(etcd: &Etcd) -> Option<String> {
    let unknown: Vec<&Member> =
        etcd.members.iter().filter(|it| it.health == Health::Unknown).collect();
    let whose = match unknown.len() {
        0 => return None,
        all if all == etcd.members.len() => "the members".to_owned(),
        _ => names(&unknown),
    };
    Some(format!(
        "the health of {whose} is unknown: {}",
        no_reply(etcd, "endpoint health --cluster")
    ))
}

/// A dump that has some of etcd's replies has lost this one.
fn no_health_check(etcd: &Etcd) -> Option<String> {
    let is_unasked = |it: &&Member| {
        it.health == Health::Healthy && !it.was_checked && !it.is_learner && !it.is_obfuscated()
    };
    let unasked: Vec<&Member> = etcd.members.iter().filter(is_unasked).collect();
    if unasked.is_empty() || etcd.evidence.health.known().is_empty() {
        return None;
    }
    let why = no_reply(etcd, "endpoint health --cluster");
    Some(format!("etcd's own health check of {} is missing: {why}", names(&unasked)))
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

/// Whether etcd's own replies are lacking only because an exec failed, or had no pod to run in.
fn lacks_exec(etcd: &Etcd, context: &Context) -> bool {
    let evidence = etcd.evidence;
    let has_failed =
        failure_of(&evidence.fetched_lists).is_some() || failure_of(&evidence.health).is_some();
    has_failed
        || evidence.empty_replies().next().is_some()
        || context.source_kind == SourceKind::Cluster
}

/// Whether the certificates are in Secrets that may not be read, or in files that no API serves.
fn lacks_secrets(etcd: &Etcd, context: &Context) -> bool {
    match etcd.layout {
        Layout::OpenShift => matches!(etcd.evidence.secrets.missing(), Some(Missing::Forbidden(_))),
        _ => context.source_kind == SourceKind::Cluster,
    }
}

/// Whether it is usual that the question has no answer.
pub fn is_no_answer_expected(etcd: &Etcd, context: &Context) -> bool {
    // OpenShift's members show without exec. Elsewhere etcd may run outside the cluster's pods.
    let lacks_members = etcd.members.is_empty() && etcd.layout == Layout::OpenShift;
    lacks_secrets(etcd, context) && !lacks_members
}

/// The certificates, lists and replies that were found, and cannot be parsed.
pub fn damage(etcd: &Etcd) -> Vec<String> {
    let others = etcd.damaged.iter().chain(damaged_list(etcd)).map(Missing::to_string);
    etcd.damaged_replies.iter().cloned().chain(others).collect()
}

/// Skipped checks, in the order in which they are noted.
#[derive(Default)]
struct Gaps(Vec<Skipped>);

impl Gaps {
    fn note(&mut self, check: &Check, reason: Option<String>) {
        self.note_as(false, check, reason);
    }

    fn note_as(&mut self, is_expected: bool, check: &Check, reason: Option<String>) {
        self.0.extend(reason.map(|reason| Skipped::new(check, reason).expected_if(is_expected)));
    }
}

pub fn skipped(etcd: &Etcd, context: &Context) -> Vec<Skipped> {
    let mut gaps = Gaps::default();
    if etcd.members.is_empty() {
        gaps.0.extend(etcd.damaged_replies.iter().map(|why| Skipped::new(&catalogue::HEALTH, why)));
        gaps.note_as(true, &catalogue::LOGS, failure_of(&etcd.evidence.logs));
        return gaps.0;
    }
    of_replies(etcd, lacks_exec(etcd, context), &mut gaps);
    of_certificates(etcd, lacks_secrets(etcd, context), &mut gaps);
    of_objects(etcd, context, &mut gaps);
    of_logs(etcd, &mut gaps);
    gaps.note(&catalogue::PROBE, failure_of(&etcd.evidence.probes));
    gaps.0
}

fn of_replies(etcd: &Etcd, lacks_exec: bool, gaps: &mut Gaps) {
    let no_list = etcd.membership.missing_list.as_ref().map(Missing::to_string);
    let no_list = no_list.or(failure_of(&etcd.evidence.fetched_lists));
    gaps.note_as(lacks_exec, &catalogue::MEMBER_LIST, no_list);
    let unlisted: Vec<&String> = etcd.unlisted.keys().collect();
    let is_short = etcd.quorum.is_none() && !unlisted.is_empty();
    gaps.note(
        &catalogue::MEMBER_LIST,
        is_short.then(|| format!("it may be cut or old: it lacks {}", some_of(&unlisted, 5))),
    );

    for why in &etcd.damaged_replies {
        gaps.note(&catalogue::HEALTH, Some(why.clone()));
    }
    match unknown_health(etcd) {
        Some(why) => gaps.note(&catalogue::HEALTH, Some(why)),
        None => gaps.note_as(lacks_exec, &catalogue::HEALTH, no_health_check(etcd)),
    }
    gaps.note_as(lacks_exec, &catalogue::ALARMS, no_alarms(etcd));
}

fn of_certificates(etcd: &Etcd, lacks_secrets: bool, gaps: &mut Gaps) {
    let members = &etcd.members;
    gaps.note(&catalogue::CERTIFICATES, not_compared(etcd));

    let (peer, mut serving) =
        (etcd.without_certificate(Role::Peer), etcd.without_certificate(Role::Serving));
    serving.retain(|member| peer.iter().all(|other| other.name != member.name));
    let no_peer = (!peer.is_empty()).then(|| no_peer_certificate(etcd, &peer));
    gaps.note_as(lacks_secrets, &catalogue::CERTIFICATES, no_peer);
    let no_serving = || match serving.len() == members.len() {
        true => "no serving certificate was found".to_owned(),
        false => format!("no serving certificate was found for {}", names(&serving)),
    };
    gaps.note_as(lacks_secrets, &catalogue::CERTIFICATES, (!serving.is_empty()).then(no_serving));
    let has_metrics = |member: &Member| member.in_use(Role::Metrics).is_some();
    let metrics: Vec<&Member> =
        members.iter().filter(|it| it.in_use(Role::Peer).is_some() && !has_metrics(it)).collect();
    // The folder on an OpenShift node has all three certificates of every member.
    let mut in_use = members.iter().flat_map(Member::all_in_use);
    let should_have_metrics =
        in_use.any(|it| it.role == Role::Metrics || it.origin.contains("etcd-all-certs/"));
    let no_metrics = || format!("no metrics certificate was found for {}", names(&metrics));
    gaps.note(
        &catalogue::CERTIFICATES,
        (!metrics.is_empty() && should_have_metrics).then(no_metrics),
    );
    for damaged in etcd.damaged.iter().skip(usize::from(!peer.is_empty())) {
        gaps.note(&catalogue::CERTIFICATES, Some(damaged.to_string()));
    }

    let unchecked = members.iter().find(|member| {
        let has_no_roots = member.roots.of(Role::Peer).is_empty();
        let cert = member.in_use(Role::Peer);
        member.needs_peer_certificate()
            && cert.map_or(has_no_roots, |cert| member.trust(cert) == Trust::Unknown)
    });
    let why_unchecked = |member: &Member| match member.roots.of(Role::Peer) {
        [] => {
            failure_of(&etcd.evidence.config_maps).unwrap_or("the peer CA was not found".to_owned())
        }
        _ => "the signature algorithm is not supported".to_owned(),
    };
    gaps.note_as(lacks_secrets, &catalogue::TRUST, unchecked.map(why_unchecked));
}

fn of_objects(etcd: &Etcd, context: &Context, gaps: &mut Gaps) {
    let (evidence, members) = (etcd.evidence, &etcd.members);
    let is_placed = |member: &Member| !member.node_ips.is_empty();
    let is_apart =
        evidence.nodes.is_complete() && members.iter().all(|it| it.node_object.is_none());
    let apart = is_apart.then(|| match evidence.list_texts().next() {
        Some(list) => format!("no member in {} runs on a Node of this cluster", list.origin.name),
        None => "no member runs on a Node of this cluster".to_owned(),
    });
    gaps.note(
        &catalogue::NODES,
        evidence.nodes.gap().filter(|_| !members.iter().all(is_placed)).or(apart),
    );
    if etcd.layout == Layout::OpenShift && !evidence.is_before(4) {
        gaps.0.extend(of_operator(etcd, context));
    }
    let pods = match etcd.layout {
        Layout::OpenShift => &evidence.openshift_pods,
        _ => &evidence.system_pods,
    };
    let has_all_pods = members.iter().all(|member| member.pod.is_some());
    gaps.note(
        &catalogue::PODS,
        pods.gap().filter(|_| !has_all_pods && !matches!(etcd.layout, Layout::K3s | Layout::Talos)),
    );
}

/// Without these, it is unknown whether the operator runs, and whether a reissue is safe.
fn of_operator(etcd: &Etcd, context: &Context) -> Option<Skipped> {
    let (evidence, check) = (etcd.evidence, &catalogue::OPERATOR);
    if evidence.operator.first().is_none() {
        let why = evidence.operator.gap().unwrap_or("there is no etcds/cluster".to_owned());
        return Some(Skipped::new(check, why));
    }
    let unread = evidence.operator_pods.failed_read().or(evidence.version.failed_read());
    Skipped::without_deployment(check, &evidence.operator_deployment, context)
        .or_else(|| Some(Skipped::new(check, unread?)))
}

/// A log only adds detail, and its kubelet may not serve it.
fn of_logs(etcd: &Etcd, gaps: &mut Gaps) {
    let logs = &etcd.evidence.logs;
    let is_outside_pods = etcd.members.iter().all(|it| it.pod.is_some_and(|pod| !pod.runs_etcd()));
    let outside = "etcd runs outside its pods on this cluster. Pass its log with -f".to_owned();
    let gap = logs.gap().map(|gap| if is_outside_pods { outside } else { gap });
    gaps.note_as(true, &catalogue::LOGS, gap.or_else(|| no_pod_log(etcd)));
    for log in logs.known().iter().filter(|log| log.content.damaged > 0) {
        let (name, lines) = (&log.origin.name, count(log.content.damaged, "line"));
        let why = format!("{name}: {lines} with a certificate error may be truncated or wrapped");
        gaps.note(&catalogue::LOGS, Some(why));
    }
}
