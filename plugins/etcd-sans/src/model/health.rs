//! Whether each member is up, from every source that can tell.

use jiff::{SignedDuration, Timestamp};
use triage_health::object::{Condition, Status};
use triage_plugin::Context;

use super::Member;
use super::files::only;
use crate::evidence::Evidence;
use crate::evidence::health::{Alarm, EndpointHealth, EndpointStatus, Replies};
use crate::evidence::member_list::MemberId;
use crate::evidence::objects::{reports_all_healthy, reports_unhealthy};
use crate::evidence::peer_log::Reach;
use crate::evidence::pod::readiness;
use crate::evidence::url::Url;

/// The operator's verdict follows a member's recovery some minutes late. A logged failure that is
/// older than this may be over too, as etcd repeats it every five seconds.
const STALE_AFTER: SignedDuration = SignedDuration::from_mins(5);
/// etcd's prober still reports a failure for a few seconds after the peer became active.
const PROBER_LAG: SignedDuration = SignedDuration::from_secs(15);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Health {
    Healthy,
    /// [`Member::signs`] says why.
    Down,
    /// There are signs that it is down, and this source says that it is up.
    Disputed(Witness),
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Witness {
    Etcd,
    Pod,
}

/// A sign that a member is down.
#[derive(Debug, Clone, PartialEq)]
pub enum Down {
    NeverStarted,
    NodeGone,
    NodeNotReady,
    /// With the error of `endpoint health`.
    FailedCheck(String),
    NoLeader,
    /// A must-gather asked every member for its status, and this one gave none.
    NoStatus,
    PodNotReady(String),
    NoPod,
    ReportedUnhealthy,
    /// Its peers logged this dial error, last at this time.
    Unreachable(Timestamp, String),
}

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
        let by_status = |member: &Member| member.status.as_ref().map(|status| status.member);
        let is_raiser = |member: &&mut Member| {
            alarm.member.is_some_and(|id| member.id.or(by_status(member)) == Some(id))
        };
        match members.iter_mut().find(is_raiser) {
            Some(member) => member.alarms.push(alarm.kind),
            None => strays.alarms.push(alarm),
        }
    }
    let mut checks: Vec<Vec<&EndpointHealth>> = vec![Vec::new(); members.len()];
    for check in &replies.health {
        let rows = replies.status.iter().filter(|it| it.endpoint.has_same_address(&check.endpoint));
        let by_status = only(rows.filter_map(|status| by_id(members, status.member)));
        match by_status
            .filter(|_| !check.endpoint.host.is_obfuscated())
            .or_else(|| by_url(members, &check.endpoint))
        {
            Some(at) => checks[at].push(check),
            None => strays.down.extend(failure(check).map(|it| (check.endpoint.to_string(), it))),
        }
    }
    let judge = Judge {
        evidence,
        now: context.as_of,
        recent: context.collected_from.unwrap_or(context.as_of).checked_sub(STALE_AFTER).ok(),
        members: members.len(),
        is_on_nodes: members.iter().any(|member| member.node_object.is_some()),
        is_in_pods: members.iter().any(|member| member.pod.is_some_and(|pod| pod.runs_etcd())),
        were_all_asked: !replies.status.is_empty()
            && replies.health.is_empty()
            && (evidence.health.known().iter())
                .any(|text| text.origin.name.ends_with("etcd_info/endpoint_status.json")),
    };
    for (member, checks) in members.iter_mut().zip(checks) {
        member.was_checked = !checks.is_empty();
        (member.health, member.signs) = judge.member(member, &checks);
    }
    // Without IDs, a logged peer may be any member. With them, it may be one that was removed.
    if members.iter().all(|member| member.id.is_none() && member.health != Health::Down) {
        let logs = evidence.logs.known().iter();
        let mut peers: Vec<MemberId> =
            logs.flat_map(|log| log.content.peers.keys().copied()).collect();
        peers.sort();
        peers.dedup();
        strays
            .down
            .extend(peers.iter().filter_map(|&id| Some((id.to_string(), judge.logged(id)?))));
    }
    strays
}

fn by_id(members: &[Member], id: MemberId) -> Option<usize> {
    members.iter().position(|member| member.id == Some(id))
}

fn by_url(members: &[Member], url: &Url) -> Option<usize> {
    let with =
        |test: &dyn Fn(&Member) -> bool| only((0..members.len()).filter(|&at| test(&members[at])));
    with(&|member| member.client_urls.iter().any(|own| own.has_same_address(url)))
        .or_else(|| {
            with(&|member| url.host.ip().is_some_and(|ip| member.addresses().contains(&ip)))
        })
        .or_else(|| with(&|member| member.peer_urls.iter().any(|own| own.host == url.host)))
        .or_else(|| with(&|_| url.host.is_loopback()))
}

/// Each once. One without a member is left out if another source names its member.
fn alarms(replies: &Replies) -> Vec<Alarm> {
    let mut alarms: Vec<Alarm> = replies.alarms.iter().flatten().copied().collect();
    alarms.extend(replies.status.iter().flat_map(|status| &status.alarms));
    let unnamed = replies.health.iter().flat_map(EndpointHealth::alarms);
    let unnamed: Vec<Alarm> =
        unnamed.filter(|it| alarms.iter().all(|named| named.kind != it.kind)).collect();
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
    now: Timestamp,
    /// A logged failure counts from this time on.
    recent: Option<Timestamp>,
    members: usize,
    /// Some member has a Node, so each should.
    is_on_nodes: bool,
    /// The same for pods.
    is_in_pods: bool,
    were_all_asked: bool,
}

impl Judge<'_> {
    fn member(&self, member: &Member, checks: &[&EndpointHealth]) -> (Health, Vec<Down>) {
        if !member.is_started {
            return (Health::Down, vec![Down::NeverStarted]);
        }
        let (has_answered, mut signs) = self.by_etcd(member, checks);

        signs.splice(..0, self.by_node(member));
        signs.extend(self.by_pod(member));

        let pod = member.pod.filter(|pod| pod.runs_etcd() && readiness(pod) == Status::True);
        let ready_since = pod
            .and_then(|pod| Condition::find(&pod.status.conditions, "Ready")?.last_transition_time);
        let operator = self.evidence.operator.first();
        let mut is_certain = !signs.is_empty();
        if let Some(operator) = operator.filter(|it| reports_unhealthy(it, &member.name)) {
            let verdict =
                operator.raised("EtcdMembersDegraded").and_then(|it| it.last_transition_time);
            let is_back = ready_since.zip(verdict).is_some_and(|(ready, verdict)| {
                ready > verdict && self.now.duration_since(ready) < STALE_AFTER
            });
            is_certain |= !is_back;
            signs.push(Down::ReportedUnhealthy);
        }
        let is_over =
            |sign: &Down| matches!(sign, Down::Unreachable(at, _) if ready_since > Some(*at));
        signs.extend(member.id.and_then(|id| self.logged(id)).filter(|sign| !is_over(sign)));

        let is_vouched_for =
            pod.is_some() || operator.is_some_and(|it| reports_all_healthy(it, self.members));
        // It says that some member is down, in words that name none.
        let is_in_doubt = operator.is_some_and(|it| {
            it.raised("EtcdMembersDegraded").is_some_and(|it| !it.message.contains(" is unhealthy"))
                || Condition::when(&it.status.conditions, "EtcdMembersAvailable", Status::False)
                    .is_some_and(|it| !it.message.contains(" is unhealthy"))
        });
        let health = match signs.is_empty() {
            true if has_answered || (is_vouched_for && !is_in_doubt) => Health::Healthy,
            true => Health::Unknown,
            false if has_answered => Health::Disputed(Witness::Etcd),
            false if pod.is_some() && !is_certain => Health::Disputed(Witness::Pod),
            false => Health::Down,
        };
        (health, signs)
    }

    /// Whether etcd itself says that the member is up, and what it says against that.
    fn by_etcd(&self, member: &Member, checks: &[&EndpointHealth]) -> (bool, Vec<Down>) {
        let passed: Vec<&Url> =
            checks.iter().filter(|it| failure(it).is_none()).map(|it| &it.endpoint).collect();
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
        match member.node_object {
            Some(node) => {
                let ready = Condition::find(&node.status.conditions, "Ready")?;
                (!ready.is_true()).then_some(Down::NodeNotReady)
            }
            None => {
                (self.is_on_nodes && self.evidence.nodes.is_complete() && !member.is_bootstrap())
                    .then_some(Down::NodeGone)
            }
        }
    }

    fn by_pod(&self, member: &Member) -> Option<Down> {
        let Some(pod) = member.pod else {
            let evidence = self.evidence;
            let is_openshift = evidence.pods().first()?.is_openshift();
            let pods = if is_openshift { &evidence.openshift_pods } else { &evidence.system_pods };
            let is_expected = self.is_in_pods && member.node_object.is_some();
            return (is_expected && pods.is_complete()).then_some(Down::NoPod);
        };
        (pod.runs_etcd() && readiness(pod) == Status::False)
            .then(|| Down::PodNotReady(pod.metadata.name.clone()))
    }

    fn logged(&self, id: MemberId) -> Option<Down> {
        let mut reach = Reach::default();
        for log in self.evidence.logs.known() {
            reach.add(log.content.peers.get(&id).cloned().unwrap_or_default());
        }
        let (at, error) = reach.failed?;
        let is_over = reach.active.is_some_and(|active| at.duration_since(active) < PROBER_LAG);
        (!is_over && Some(at) >= self.recent).then_some(Down::Unreachable(at, error))
    }
}
