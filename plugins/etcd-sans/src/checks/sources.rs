//! Findings about sources that disagree on who the members are.

use triage_health::{Commands, Finding, Next, Subject};

use super::{operator, words};
use crate::catalogue;
use crate::model::Etcd;
use crate::model::sources::{Trace, endpoints_differ};

pub fn findings(etcd: &Etcd) -> Vec<Finding> {
    let source = etcd.membership.source.map_or("the member list", words::member_source);
    let unlisted = etcd.unlisted.iter().map(|(name, traces)| {
        let lines = traces.iter().map(|trace| match trace {
            Trace::Pod(pod) => format!("It has the pod {pod}"),
            Trace::NodeStatus => "It is in the nodeStatuses of etcds/cluster".to_owned(),
            Trace::NodeAnnotation => "Its Node has the annotation of an etcd member".to_owned(),
            Trace::Secret(origin) => format!("It has {origin}"),
            Trace::EndpointsConfigMap => "It is in the etcd-endpoints ConfigMap".to_owned(),
            Trace::Status => "It answered `etcdctl endpoint status`".to_owned(),
        });
        let next = match etcd.quorum {
            Some(_) => "If it is not joining or leaving now, read its etcd log to see why it is no member.",
            None => "The list may be cut or old. Pass the whole output of `etcdctl member list -w json`.",
        };
        let message = format!("{name} should be an etcd member, but it is not in {source}.");
        Finding::new(&catalogue::SOURCES_DISAGREE, format!("member/{name}"), message)
            .evidence(lines)
            .about(Subject::Member(name.clone()), format!("{name} is not in etcd's member list"))
            .suggest(Next::advice(next))
    });
    let others = etcd.evidence.other_lists.known().iter().map(|list| {
        let message = format!(
            "ETCDCTL_ENDPOINTS points to {}, which is not this cluster's etcd. Its answer is not used.",
            list.origin.name
        );
        Finding::new(&catalogue::SOURCES_DISAGREE, "ETCDCTL_ENDPOINTS", message)
            .about(Subject::Member(list.origin.name.clone()), "ETCDCTL_ENDPOINTS points to another etcd")
            .suggest(Next::advice("Unset ETCDCTL_ENDPOINTS. To check that other etcd, run `kubectl etcd-sans --no-cluster`."))
    });
    unlisted.chain(others).collect()
}

pub fn endpoints(etcd: &Etcd, commands: &Commands) -> Option<Finding> {
    let differ = endpoints_differ(etcd)?;
    let headline = "the etcd-endpoints ConfigMap has other addresses than etcd's member list";
    let message =
        format!("{}. The API servers dial those in the ConfigMap.", words::capital(headline));
    let finding = Finding::new(&catalogue::SOURCES_DISAGREE, "configmap/etcd-endpoints", message)
        .evidence(differ.lacking.iter().map(|name| format!("It lacks the address of {name}")))
        .evidence(differ.unknown.iter().map(|host| format!("No member has the address {host}")))
        .about(words::operator(), headline);
    Some(finding.suggest(operator::show_log(commands)))
}
