//! Why evidence is lacking, where several checks lack the same, and when that leaves the question
//! unanswered.

use triage_client::{Answer, Missing, SourceKind};
use triage_plugin::Context;

use super::words;
use crate::model::{Etcd, Layout, Location, Member, Role};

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

/// Why the members' certificates cannot be called sound.
pub fn doubt(etcd: &Etcd) -> Option<String> {
    if let Some(view) = etcd.membership.other_views.first() {
        return Some(format!("the members are in doubt, because {} differs", view.source));
    }
    let lacking = etcd.without_certificate(Role::Peer);
    if !lacking.is_empty() && !may_lack_certificates(etcd, &lacking) {
        return Some(no_peer_certificate(etcd, &lacking));
    }
    not_compared(etcd)
}

fn may_lack_certificates(etcd: &Etcd, lacking: &[&Member]) -> bool {
    let known = Vec::from_iter(etcd.members.iter().filter_map(|member| member.in_use(Role::Peer)));
    if known.is_empty() {
        return false;
    }
    // A member that is coming or going has no Secret.
    if lacking.iter().all(|member| !member.is_started || member.is_bootstrap()) {
        return true;
    }
    // Files are given for one node at a time.
    etcd.damaged.is_empty()
        && failure_of(&etcd.evidence.probes).is_none()
        && known.iter().all(|cert| cert.location == Location::File)
}

pub fn no_peer_certificate(etcd: &Etcd, members: &[&Member]) -> String {
    let (names, why) = (words::some_members(members), why_no_certificate(etcd));
    format!("no peer certificate was found for {names}: {why}")
}

fn why_no_certificate(etcd: &Etcd) -> String {
    if let Some(damaged) = etcd.damaged.first() {
        return damaged.to_string();
    }
    if let Some(failure) = failure_of(&etcd.evidence.probes) {
        return failure;
    }
    if etcd.unowned.iter().any(|cert| cert.role == Role::Peer && cert.node.is_none()) {
        return "some files match no member. Put the member's name in their path, or run `kubectl \
            etcd-sans --pki-dir MEMBER=DIR`"
            .to_owned();
    }
    let cause = match etcd.layout {
        Layout::OpenShift => etcd.evidence.secrets.gap().unwrap_or("no Secret has it".to_owned()),
        _ => "none was given".to_owned(),
    };
    format!(
        "{cause}. Pass PEM files with -f, or run `kubectl etcd-sans --pki-dir DIR` or `kubectl \
         etcd-sans --probe`"
    )
}

/// Why certificates that were found say nothing of their members.
pub fn not_compared(etcd: &Etcd) -> Option<String> {
    let hidden = etcd.members_where(|member| member.is_obfuscated());
    if !hidden.is_empty() {
        return Some(format!("the peer URL of {} is obfuscated", words::some_members(&hidden)));
    }
    let member = etcd.members.iter().find(|member| member.may_run.is_some())?;
    Some(format!(
        "it is unknown which revision {} runs, and {} has a faulty peer certificate for it. Pass \
         etcds/cluster too",
        member.name,
        member.may_run.as_ref()?.origin
    ))
}

/// Why something that was asked for could not be read. Absence from the input is no failure.
pub fn failure_of<T>(answer: &Answer<T>) -> Option<String> {
    match answer.missing() {
        Some(Missing::NotInInput(_)) => None,
        _ => answer.gap(),
    }
}

/// Why a member list that was given cannot be used.
fn damaged_list<'a>(etcd: &'a Etcd) -> Option<&'a Missing> {
    let is_given = etcd.evidence.list_texts().next().is_some();
    if is_given { etcd.membership.missing_list.as_ref() } else { None }
}

/// Why one of etcd's own replies is lacking. `command` gives it.
pub fn no_reply(etcd: &Etcd, command: &str) -> String {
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

/// Whether etcd's own replies are lacking only because an exec failed, or had no pod to run in.
pub fn lacks_exec(etcd: &Etcd, context: &Context) -> bool {
    let evidence = etcd.evidence;
    let has_failed =
        failure_of(&evidence.fetched_lists).is_some() || failure_of(&evidence.health).is_some();
    has_failed
        || evidence.empty_replies().next().is_some()
        || context.source_kind == SourceKind::Cluster
}

/// Whether the certificates are in Secrets that may not be read, or in files that no API serves.
pub fn lacks_secrets(etcd: &Etcd, context: &Context) -> bool {
    match etcd.layout {
        Layout::OpenShift => matches!(etcd.evidence.secrets.missing(), Some(Missing::Forbidden(_))),
        _ => context.source_kind == SourceKind::Cluster,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture;

    #[test]
    fn a_certificate_may_be_lacking_only_beside_files_or_for_a_new_member() {
        // Where m0's certificate is, and whether the others have started; then whether it is a doubt.
        let cases = [
            (None, true, true),
            (None, false, true),
            (Some(Location::File), true, false),
            (Some(Location::Secret), true, true),
            (Some(Location::Secret), false, false),
        ];
        let evidence = fixture::listed();
        for (location, have_started, is_doubt) in cases {
            let mut etcd = Etcd::of(&evidence, &fixture::context());
            if let Some(location) = location {
                etcd.members[0].certificates.push(fixture::peer_file("", &["10.0.0.0"]));
                etcd.members[0].certificates[0].location = location;
            }
            (etcd.members[1].is_started, etcd.members[2].is_started) = (have_started, have_started);
            assert_eq!(doubt(&etcd).is_some(), is_doubt, "{location:?} {have_started}");
        }
    }
}
