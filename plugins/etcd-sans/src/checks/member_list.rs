//! Who the members are, and the sources that disagree on that.

use triage_client::Origin;
use triage_health::{Commands, Finding, Next, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text::{capital, some_of};

use super::{operator_steps, unknown, words};
use crate::evidence::member_list::{Listed, View};
use crate::evidence::url::Url;
use crate::model::Etcd;
use crate::model::sources::{self, Trace};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    name: "member-list",
    summary: "The peer URLs are from etcd's own member list",
    codes: &[
        &catalogue::MEMBER_LISTS_DIFFER,
        &catalogue::SOURCES_DISAGREE,
        &catalogue::PEER_URL_IS_NAME,
    ],
    blind_spots: Some(&[]),
    // All that can show a member. A file goes to the first kind of text that takes it.
    needs: &[Needed::<Etcd>::Judged(
        &[
            &needs::SECRETS,
            &needs::CONFIG_MAPS,
            &needs::OPENSHIFT_PODS,
            &needs::SYSTEM_PODS,
            &needs::SYSTEM_POD_LIST,
            &needs::NODES,
            &needs::OPERATOR,
            &needs::INFRASTRUCTURE,
            &needs::LIST_FILES,
            &needs::CERTIFICATE_FILES,
            &needs::LOGS,
            &needs::LIST,
            &needs::OTHER_LIST,
            &needs::OPENSHIFT_EXEC,
            &needs::SYSTEM_EXEC,
        ],
        gaps,
    )],
    findings,
    ..Check::EMPTY
};

fn gaps(etcd: &Etcd, context: &Context) -> Vec<Gap> {
    if etcd.members.is_empty() {
        return Vec::new();
    }
    let mut gaps = Vec::new();
    let no_list = match &etcd.membership.missing_list {
        Some(missing) => Some(missing.to_string()),
        None => unknown::failure_of(&etcd.evidence.fetched_lists),
    };
    if let Some(why) = no_list {
        gaps.push(Gap::new(why).expected_if(unknown::lacks_exec(etcd, context)));
    }
    if etcd.quorum.is_none() && !etcd.unlisted.is_empty() {
        let unlisted = some_of(&Vec::from_iter(etcd.unlisted.keys()), 5);
        gaps.push(Gap::new(format!("it may be cut or old: it lacks {unlisted}")));
    }
    gaps
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::from_iter(lists_differ(etcd));
    findings.extend(etcd.unlisted.iter().map(|(name, traces)| unlisted(etcd, name, traces)));
    findings.extend(etcd.evidence.other_lists.known().iter().map(|list| other_etcd(&list.origin)));
    findings.extend(endpoints(etcd, &context.commands));
    findings.extend(urls_by_name(etcd));
    findings
}

fn lists_differ(etcd: &Etcd) -> Option<Finding> {
    let used = etcd.membership.listed.known();
    let lines =
        Vec::from_iter(etcd.membership.other_views.iter().flat_map(|view| differences(view, used)));
    let headline = format!("etcd's members give different member lists: {}", lines.first()?);
    let message = "etcd's members give different member lists. They may count quorum differently.";
    let next = "Ask each member again: a list may be from before a change. If they still differ, \
        back up etcd. Then remove the member with the odd list, and add it again with no data, but \
        only while the others have quorum.";
    let finding = Finding::new(&catalogue::MEMBER_LISTS_DIFFER, "members", message);
    Some(finding.evidence(lines).titled(headline).suggest(Next::advice(next)))
}

fn differences(View { source, members, .. }: &View, used: &[Listed]) -> Vec<String> {
    let name = |member: &Listed| match member.id {
        Some(id) if member.name.is_empty() => id.to_string(),
        _ => member.name.clone(),
    };
    let mut all = Vec::new();
    for known in used {
        let Some(own) = members.iter().find(|own| own.id == known.id) else {
            all.push(format!("{} is missing in {source}", name(known)));
            continue;
        };
        let state = if own.peer_urls != known.peer_urls {
            let urls = Vec::from_iter(own.peer_urls.iter().map(Url::to_string));
            &format!("has the peer URL {}", some_of(&urls, 3))
        } else if own.is_learner != known.is_learner {
            if own.is_learner { "is a learner" } else { "is a voter" }
        } else if own.name.is_empty() != known.name.is_empty() {
            if own.name.is_empty() { "has not started" } else { "has started" }
        } else {
            continue;
        };
        all.push(format!("{} {state} in {source}", name(known)));
    }
    let more = members.iter().filter(|own| used.iter().all(|known| known.id != own.id));
    all.extend(more.map(|own| format!("{} is only in {source}", name(own))));
    all
}

fn unlisted(etcd: &Etcd, name: &str, traces: &[Trace]) -> Finding {
    let source = etcd.membership.source.map_or("the member list", words::member_source);
    let lines = traces.iter().map(|trace| match trace {
        Trace::Pod(pod) => format!("It has the pod {pod}"),
        Trace::NodeStatus => "It is in the nodeStatuses of etcds/cluster".to_owned(),
        Trace::NodeAnnotation => "Its Node has the annotation of an etcd member".to_owned(),
        Trace::Secret(origin) => format!("It has {origin}"),
        Trace::EndpointsConfigMap => "It is in the etcd-endpoints ConfigMap".to_owned(),
        Trace::Status => "It answered `etcdctl endpoint status`".to_owned(),
    });
    let next = if etcd.quorum.is_some() {
        "If it is not joining or leaving now, read its etcd log to see why it is no member."
    } else {
        "The list may be cut or old. Pass the whole output of `etcdctl member list -w json`."
    };
    let message = format!("{name} should be an etcd member, but it is not in {source}.");
    Finding::new(&catalogue::SOURCES_DISAGREE, format!("member/{name}"), message)
        .evidence(lines)
        .about(Subject::Member(name.to_owned()), format!("{name} is not in etcd's member list"))
        .suggest(Next::advice(next))
}

fn other_etcd(Origin { name, .. }: &Origin) -> Finding {
    let message = format!(
        "ETCDCTL_ENDPOINTS points to {name}, which is not this cluster's etcd. Its answer is not \
         used."
    );
    let next = "Unset ETCDCTL_ENDPOINTS. To check that other etcd, run `kubectl etcd-sans \
        --no-cluster`.";
    Finding::new(&catalogue::SOURCES_DISAGREE, "ETCDCTL_ENDPOINTS", message)
        .about(Subject::Member(name.clone()), "ETCDCTL_ENDPOINTS points to another etcd")
        .suggest(Next::advice(next))
}

fn endpoints(etcd: &Etcd, commands: &Commands) -> Option<Finding> {
    if !etcd.membership.is_etcds_own() || !etcd.unlisted.is_empty() {
        return None;
    }
    let differ = sources::endpoints_differ(&etcd.members, etcd.evidence)?;
    let headline = "the etcd-endpoints ConfigMap has other addresses than etcd's member list";
    let message = format!("{}. The API servers dial those in the ConfigMap.", capital(headline));
    let finding = Finding::new(&catalogue::SOURCES_DISAGREE, "configmap/etcd-endpoints", message)
        .evidence(differ.lacking.iter().map(|name| format!("It lacks the address of {name}")))
        .evidence(differ.unknown.iter().map(|host| format!("No member has the address {host}")))
        .about(words::operator(), headline);
    Some(finding.suggest(operator_steps::show_log(commands)))
}

fn urls_by_name(etcd: &Etcd) -> Option<Finding> {
    let is_name = |url: &Url| url.host.ip().is_none() && !url.host.is_obfuscated();
    let named = etcd.members_where(|member| member.peer_urls.iter().any(is_name));
    if named.is_empty() {
        return None;
    }
    let message = if named.len() == etcd.members.len() {
        "Every member has a DNS name in its peer URL.".to_owned()
    } else {
        let names = Vec::from_iter(named.iter().map(|member| &member.name));
        format!("These members have a DNS name in their peer URL: {}.", some_of(&names, 7))
    };
    Some(Finding::new(&catalogue::PEER_URL_IS_NAME, "members", message))
}
