//! Whose each log and each page of metrics is.

use std::collections::BTreeMap;

use triage_client::{Origin, Text};
use triage_health::certificate::parse_ip;
use triage_text::last_part;

use super::member::{Member, only, only_member};
use super::owners::owner_by_path;
use super::paths::{folder, has_word, title};
use super::placement::internal_ips;
use crate::evidence::Evidence;
use crate::evidence::log::Log;
use crate::evidence::member_id::MemberId;

/// Gives each member its activity and its metrics. Returns the writers that are in no list: a
/// member that was removed, or any member when only its log is given.
pub(super) fn assign<'a>(members: &mut Vec<Member<'a>>, evidence: &'a Evidence) -> Vec<Member<'a>> {
    for member in members.iter_mut() {
        // Its last lines may be all that a dump has of a log.
        let crashing = member.pod.and_then(|pod| pod.failing_container("etcd"));
        let last_lines = Log::of(crashing.map_or("", |container| container.last_message()));
        last_lines.writers.values().for_each(|activity| member.activity.merge(activity));
    }
    let listed = members.len();
    let mut all = All { members, listed, by_label: BTreeMap::new(), evidence };
    let mut logs = Vec::new();
    for Text { origin, content } in evidence.logs.known() {
        for (host, activity) in &content.writers {
            let (id, name, host) = (activity.id, activity.name.as_deref(), host.as_deref());
            logs.push((Clues { id, name, host, origin }, activity));
        }
    }
    logs.sort_by_key(|(clues, _)| clues.name.is_none());
    for (clues, activity) in logs {
        all.owner(&clues).activity.merge(activity);
    }
    for Text { origin, content } in evidence.metrics.known() {
        if !content.is_mixed {
            all.owner(&Clues { id: content.id, name: None, host: None, origin })
                .scrapes
                .push(content);
        }
    }
    members.split_off(listed)
}

/// What a text says of its writer.
struct Clues<'a> {
    id: Option<MemberId>,
    name: Option<&'a str>,
    host: Option<&'a str>,
    origin: &'a Origin,
}

impl Clues<'_> {
    /// What the files of one member have in common: `m2` of `m2.previous.log` or `m2/etcd.log`.
    fn label(&self) -> &str {
        let path = &self.origin.name;
        let stem = title(path).split('.').next().unwrap_or_default();
        let is_general = ["etcd", "current", "previous", "metrics"].contains(&stem);
        if is_general { last_part(folder(path)) } else { stem }
    }

    /// Only its path tells whose it is.
    fn is_nameless(&self) -> bool {
        self.name.is_none() && self.host.is_none() && self.origin.pod.is_none()
    }
}

struct All<'m, 'a> {
    /// The listed members, and then the others.
    members: &'m mut Vec<Member<'a>>,
    listed: usize,
    by_label: BTreeMap<String, usize>,
    evidence: &'a Evidence,
}

impl<'a> All<'_, 'a> {
    fn owner(&mut self, clues: &Clues) -> &mut Member<'a> {
        let beside = self.by_label.get(clues.label()).copied();
        let at = listed(&self.members[..self.listed], clues)
            .or(beside.filter(|_| clues.is_nameless() && clues.id.is_none()))
            .unwrap_or_else(|| self.other(clues));
        self.by_label.insert(clues.label().to_owned(), at);
        &mut self.members[at]
    }

    fn other(&mut self, clues: &Clues) -> usize {
        let node = self.node(clues);
        let label = (self.evidence.logs.known().len() > 1).then(|| clues.label().to_owned());
        let name = (clues.name.map(str::to_owned).or(node.clone()))
            .or(clues.id.map(|id| id.to_string()))
            .or(label)
            .unwrap_or_default();
        let is_same = |at: &usize| {
            let other = &self.members[*at];
            other.name == name
                || (clues.id.is_some() && other.id == clues.id)
                || (node.is_some() && other.node == node)
        };
        let at = (self.listed..self.members.len()).find(is_same).unwrap_or(self.members.len());
        if at == self.members.len() {
            self.members.push(Member { name, node, is_started: true, ..Member::default() });
        }
        self.members[at].id = self.members[at].id.or(clues.id);
        at
    }

    /// Talos names a node by its address.
    fn node(&self, clues: &Clues) -> Option<String> {
        let origin = clues.origin;
        let pod = origin.pod.as_ref().map(|log| log.pod.as_str());
        let named = clues.host.or(pod).map(|host| host.strip_prefix("etcd-").unwrap_or(host));
        let text = named.unwrap_or(&origin.name);
        let nodes = self.evidence.nodes.known().iter().filter(|node| {
            let mut addresses = internal_ips(node).into_iter().map(|ip| ip.to_string());
            has_word(text, node.name()) || addresses.any(|address| has_word(text, &address))
        });
        only(nodes).map(|node| node.name()).or(named).map(str::to_owned)
    }
}

fn listed(members: &[Member], clues: &Clues) -> Option<usize> {
    let origin = clues.origin;
    let by_id = || clues.id.and_then(|id| by_id(members, id));
    let by_name = || only_member(members, |member| Some(&*member.name) == clues.name);
    if let Some(at) = by_id().or_else(by_name) {
        return Some(at);
    }
    // It says who it is, and that is no listed member. But a pod's earlier run may have had another ID.
    if clues.id.is_some()
        && origin.pod.is_none()
        && members.iter().all(|member| member.id.is_some())
    {
        return None;
    }
    let by_place = match clues.host {
        Some(host) => by_node(members, host),
        None => by_origin(members, origin),
    };
    by_place.or((members.len() == 1 && clues.is_nameless()).then_some(0))
}

pub fn by_id(members: &[Member], id: MemberId) -> Option<usize> {
    only_member(members, |member| member.id == Some(id))
}

pub fn by_address(members: &[Member], ip: std::net::IpAddr) -> Option<usize> {
    only_member(members, |member| member.addresses().contains(&ip))
}

pub fn by_node(members: &[Member], node: &str) -> Option<usize> {
    parse_ip(node).map_or_else(|| owner_by_path(node, members), |ip| by_address(members, ip))
}

pub fn by_origin(members: &[Member], origin: &Origin) -> Option<usize> {
    let Some(log) = &origin.pod else { return owner_by_path(&origin.name, members) };
    let node = log.pod.strip_prefix("etcd-");
    only_member(members, |member| {
        let has_pod = member.pod.is_some_and(|pod| pod.metadata.name == log.pod);
        has_pod || (node.is_some() && member.node.as_deref() == node)
    })
}
