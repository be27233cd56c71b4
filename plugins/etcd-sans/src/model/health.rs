//! Whether each member is up, from every source that can tell.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use triage_health::object::{Condition, Status};
use triage_health::{Moment, node};
use triage_plugin::Context;

use super::exits;
use super::member::{Member, only, only_member};
use super::signs::{Down, Health, Witness};
use crate::evidence::Evidence;
use crate::evidence::health::{Alarm, EndpointHealth, EndpointStatus, Replies};
use crate::evidence::member_id::MemberId;
use crate::evidence::objects::{reports_all_healthy, reports_unhealthy};
use crate::evidence::peer_log::LastContact;
use crate::evidence::url::Url;

/// The operator's verdict follows a member's recovery some minutes late. A logged failure that is
/// older than this may be over too, as etcd repeats it every five seconds.
const STALE_AFTER: SignedDuration = SignedDuration::from_mins(5);
/// etcd's prober still reports a failure for a few seconds after the peer became active.
const PROBER_LAG: SignedDuration = SignedDuration::from_secs(15);

/// Replies that are about no known member.
#[derive(Debug, Clone, Default)]
pub struct Strays {
    /// Each with its endpoint, or its member's ID.
    pub down: Vec<(String, Down)>,
    pub alarms: Vec<Alarm>,
    pub status: Vec<EndpointStatus>,
}

/// Gives each member its health, its status and its alarms.
pub(super) fn judge(
    members: &mut [Member],
    evidence: &Evidence,
    replies: &Replies,
    context: &Context,
) -> Strays {
    let mut strays = Strays::default();
    for status in &replies.status {
        match by_id(members, status.member).or_else(|| by_url(members, &status.endpoint)) {
            Some(at) => members[at].status = Some(status.clone()),
            None => strays.status.push(status.clone()),
        }
    }
    for alarm in alarms(replies) {
        match members.iter_mut().find(|member| has_raised(member, alarm)) {
            Some(member) => member.alarms.push(alarm.kind),
            None => strays.alarms.push(alarm),
        }
    }
    let mut checks: Vec<Vec<&EndpointHealth>> = vec![Vec::new(); members.len()];
    for check in &replies.health {
        let endpoint = &check.endpoint;
        match by_status(members, replies, endpoint).or_else(|| by_url(members, endpoint)) {
            Some(at) => checks[at].push(check),
            None => strays.down.extend(failure(check).map(|sign| (endpoint.to_string(), sign))),
        }
    }
    let judge = Judge::new(members, evidence, replies, context);
    for (member, checks) in members.iter_mut().zip(checks) {
        member.was_checked = !checks.is_empty();
        member.check_took = checks.iter().filter_map(|check| check.took).min();
        (member.health, member.signs) = judge.member(member, &checks);
        if member.health == Health::Down && member.signs.contains(&Down::Exited) {
            member.exit = member.activity.exit.clone();
        }
    }
    // Without IDs, a logged peer may be any member. With them, it may be one that was removed.
    if members.iter().all(|member| member.id.is_none() && member.health != Health::Down) {
        let peers = evidence.logs.known().iter().flat_map(|log| log.content.tls.peers.keys());
        for &id in BTreeSet::from_iter(peers) {
            strays.down.extend(judge.logged(id).map(|sign| (id.to_string(), sign)));
        }
    }
    strays
}

fn has_raised(member: &Member, alarm: Alarm) -> bool {
    let id = member.id.or(member.status.as_ref().map(|status| status.member));
    id.is_some() && id == alarm.member
}

/// The member that gave its status at this endpoint.
fn by_status(members: &[Member], replies: &Replies, endpoint: &Url) -> Option<usize> {
    if endpoint.host.is_obfuscated() {
        return None;
    }
    let rows = replies.status.iter().filter(|status| status.endpoint.has_same_address(endpoint));
    only(rows.filter_map(|status| by_id(members, status.member)))
}

fn by_id(members: &[Member], id: MemberId) -> Option<usize> {
    members.iter().position(|member| member.id == Some(id))
}

fn by_url(members: &[Member], url: &Url) -> Option<usize> {
    let serves = |member: &Member| member.client_urls.iter().any(|own| own.has_same_address(url));
    let has_ip = |member: &Member| url.host.ip().is_some_and(|ip| member.addresses().contains(&ip));
    let has_host = |member: &Member| member.peer_urls.iter().any(|own| own.host == url.host);
    let is_alone_here = members.len() == 1 && url.host.is_loopback();
    only_member(members, serves)
        .or(only_member(members, has_ip))
        .or(only_member(members, has_host))
        .or(is_alone_here.then_some(0))
}

/// Each once. One without a member is left out if another source names its member.
fn alarms(replies: &Replies) -> Vec<Alarm> {
    let mut alarms: Vec<Alarm> = replies.alarms.iter().flatten().copied().collect();
    alarms.extend(replies.status.iter().flat_map(|status| &status.alarms));
    let unnamed = replies.health.iter().flat_map(EndpointHealth::alarms);
    let unnamed: Vec<Alarm> =
        unnamed.filter(|alarm| alarms.iter().all(|named| named.kind != alarm.kind)).collect();
    alarms.extend(unnamed);
    alarms.sort();
    alarms.dedup();
    alarms
}

fn failure(check: &EndpointHealth) -> Option<Down> {
    check.failure().cloned().map(Down::FailedCheck)
}

struct Judge<'a> {
    evidence: &'a Evidence,
    now: Moment,
    /// A logged failure counts from this time on.
    recent: Option<Timestamp>,
    members: usize,
    /// Some member has a Node, so each should.
    is_on_nodes: bool,
    /// The same for pods.
    is_in_pods: bool,
    were_all_asked: bool,
}

impl<'a> Judge<'a> {
    fn new(
        members: &[Member],
        evidence: &'a Evidence,
        replies: &Replies,
        context: &Context,
    ) -> Self {
        let mut names = evidence.health.known().iter().map(|text| &text.origin.name);
        let is_must_gather = names.any(|name| name.ends_with("etcd_info/endpoint_status.json"));
        let mut pods = members.iter().filter_map(|member| member.pod);
        Self {
            evidence,
            now: context.now(),
            recent: context.collected_from.unwrap_or(context.as_of).checked_sub(STALE_AFTER).ok(),
            members: members.len(),
            is_on_nodes: members.iter().any(|member| member.node_object.is_some()),
            is_in_pods: pods.any(|pod| pod.runs_etcd()),
            were_all_asked: is_must_gather
                && !replies.status.is_empty()
                && replies.health.is_empty(),
        }
    }

    fn member(&self, member: &Member, checks: &[&EndpointHealth]) -> (Health, Vec<Down>) {
        if !member.is_started {
            return (Health::Down, vec![Down::NeverStarted]);
        }
        let (has_answered, by_etcd) = self.by_etcd(member, checks);
        let by_node = self.by_node(member);
        let after_node = usize::from(by_node.is_some());
        let mut signs = Vec::from_iter(by_node);
        signs.extend(by_etcd);
        signs.extend(self.by_pod(member));
        let mut is_certain = !signs.is_empty();

        // A ready pod puts the two weaker signs in doubt.
        let ready_pod = member.pod.filter(|pod| pod.runs_etcd() && pod.readiness() == Status::True);
        let ready_since = ready_pod.and_then(|pod| pod.ready()?.last_transition_time);
        if let Some(exit) = exits::last_exit(&member.activity)
            && !has_answered
            && ready_since <= exit.not_before
        {
            // A node that is down says more.
            signs.insert(after_node, Down::Exited);
        }
        let operator = self.evidence.operator.first();
        if operator.is_some_and(|operator| reports_unhealthy(operator, &member.name)) {
            is_certain |= !self.is_just_back(ready_since);
            signs.push(Down::ReportedUnhealthy);
        }
        if let Some(Down::Unreachable(at, error)) = member.id.and_then(|id| self.logged(id))
            && ready_since <= Some(at)
        {
            signs.push(Down::Unreachable(at, error));
        }

        let health = if signs.is_empty() {
            let is_up = has_answered || self.is_vouched_for(ready_pod.is_some());
            if is_up { Health::Healthy } else { Health::Unknown }
        } else if has_answered {
            Health::Disputed(Witness::Etcd)
        } else if ready_pod.is_some() && !is_certain {
            Health::Disputed(Witness::Pod)
        } else {
            Health::Down
        };
        (health, signs)
    }

    /// Whether a pod became ready after the operator's verdict, too lately for a new verdict.
    fn is_just_back(&self, ready_since: Option<Timestamp>) -> bool {
        let degraded = self.evidence.operator_raised("EtcdMembersDegraded");
        let verdict = degraded.and_then(|condition| condition.last_transition_time);
        let Some((ready, verdict)) = ready_since.zip(verdict) else { return false };
        ready > verdict && self.now.age(ready) < STALE_AFTER
    }

    /// Whether its pod or the operator says that a member is up.
    fn is_vouched_for(&self, has_ready_pod: bool) -> bool {
        let Some(operator) = self.evidence.operator.first() else { return has_ready_pod };
        let degraded = operator.raised("EtcdMembersDegraded");
        let unavailable =
            Condition::when(&operator.status.conditions, "EtcdMembersAvailable", Status::False);
        // It may say that some member is down, in words that name none.
        let mut complaints = degraded.into_iter().chain(unavailable);
        let is_in_doubt = complaints.any(|condition| !condition.message.contains(" is unhealthy"));
        !is_in_doubt && (has_ready_pod || reports_all_healthy(operator, self.members))
    }

    /// Whether etcd itself says that the member is up, and what it says against that.
    fn by_etcd(&self, member: &Member, checks: &[&EndpointHealth]) -> (bool, Vec<Down>) {
        let passed: Vec<&Url> = checks
            .iter()
            .filter(|check| failure(check).is_none())
            .map(|check| &check.endpoint)
            .collect();
        // One client URL that works is enough, unless two replies differ about the same one.
        let counts =
            |check: &&&EndpointHealth| passed.is_empty() || passed.contains(&&check.endpoint);
        let mut signs =
            Vec::from_iter(checks.iter().filter(counts).find_map(|check| failure(check)));
        match &member.status {
            Some(status) if !status.has_leader => signs.insert(0, Down::NoLeader),
            None if self.were_all_asked && !member.is_learner => signs.push(Down::NoStatus),
            _ => {}
        }
        (!passed.is_empty() || (member.status.is_some() && signs.is_empty()), signs)
    }

    fn by_node(&self, member: &Member) -> Option<Down> {
        if let Some(node) = member.node_object {
            return node::Down::of(node, self.now).and(Some(Down::NodeNotReady));
        }
        let is_expected = self.is_on_nodes && !member.is_bootstrap();
        (is_expected && self.evidence.nodes.is_complete()).then_some(Down::NodeGone)
    }

    fn by_pod(&self, member: &Member) -> Option<Down> {
        let Some(pod) = member.pod else {
            let is_expected = self.is_in_pods && member.node_object.is_some();
            return (is_expected && self.evidence.pod_list()?.is_complete()).then_some(Down::NoPod);
        };
        if pod.runs_etcd() && pod.readiness() == Status::False {
            return Some(Down::PodNotReady(pod.metadata.name.clone()));
        }
        None
    }

    fn logged(&self, id: MemberId) -> Option<Down> {
        let mut contact = LastContact::default();
        for log in self.evidence.logs.known() {
            contact.add(log.content.tls.peers.get(&id).cloned().unwrap_or_default());
        }
        let (at, error) = contact.failed?;
        let is_over = contact.active.is_some_and(|active| at.duration_since(active) < PROBER_LAG);
        (!is_over && Some(at) >= self.recent).then_some(Down::Unreachable(at, error))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::Etcd;
    use crate::model::fixture::{self, JUST_NOW, LONG_AGO, complete, document, node, pod};

    #[test]
    fn a_member_is_down_unless_a_better_source_disputes_it() {
        const ANSWER: &str = "https://10.0.0.0:2379 is healthy: took = 1ms";
        // m0's Node, its pod and since when, the operator's complaint, and etcd's reply.
        let cases = [
            ("True", "True", LONG_AGO, "", "", Health::Healthy),
            ("True", "Unknown", LONG_AGO, "", "", Health::Unknown),
            ("True", "Unknown", LONG_AGO, "", ANSWER, Health::Healthy),
            ("Unknown", "True", LONG_AGO, "", "", Health::Down),
            ("True", "False", LONG_AGO, "", "", Health::Down),
            ("True", "False", LONG_AGO, "", ANSWER, Health::Disputed(Witness::Etcd)),
            ("True", "True", LONG_AGO, "m0 is unhealthy", "", Health::Down),
            ("True", "True", JUST_NOW, "m0 is unhealthy", "", Health::Disputed(Witness::Pod)),
            ("True", "True", LONG_AGO, "m1 is unhealthy", "", Health::Healthy),
            ("True", "True", LONG_AGO, "no quorum", "", Health::Unknown),
        ];
        for (row, (of_node, of_pod, since, complaint, reply, expected)) in
            cases.into_iter().enumerate()
        {
            let status = if complaint.is_empty() { "False" } else { "True" };
            let degraded = json!({"type": "EtcdMembersDegraded", "status": status,
                "message": complaint, "lastTransitionTime": LONG_AGO});
            let evidence = Evidence {
                nodes: complete([node("m0", "10.0.0.0", of_node)]),
                openshift_pods: complete([pod("m0", of_pod, since)]),
                operator: complete([json!({"status": {"conditions": [degraded]}})]),
                health: document(reply),
                ..fixture::listed()
            };
            let etcd = Etcd::of(&evidence, &fixture::context());
            assert_eq!(etcd.members[0].health, expected, "row {row}");
        }
    }
}
