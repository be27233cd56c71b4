//! Findings about members that are up, and do not work as they should.

use triage_health::{Finding, Next, Severity, Subject};
use triage_text as text;

use super::words::{object, subject};
use crate::catalogue;
use crate::model::degraded::{self, Degradation, Split};
use crate::model::{Etcd, Member};

fn describe(degradation: &Degradation) -> String {
    match degradation {
        Degradation::Behind(entries) => format!("is {entries} raft entries behind the leader"),
        Degradation::NotApplied(entries) => format!("has not applied {entries} raft entries"),
        Degradation::Error(error) => format!("reports an error: {}", text::one_line(error)),
        Degradation::StillLearner => "is still a learner, and has no vote".to_owned(),
    }
}

pub fn of_member(etcd: &Etcd, member: &Member) -> Option<Finding> {
    let all = degraded::of_member(member, &etcd.members, etcd.as_of.now);
    let (first, others) = all.split_first()?;
    let what = describe(first);
    let next = format!("Read etcd's log on {}. Check its disk and network.", member.node_or_name());
    let finding =
        Finding::new(&catalogue::MEMBER_DEGRADED, object(member), format!("This member {what}."))
            .evidence(others.iter().map(|other| format!("It {}", describe(other))))
            .about(subject(member), format!("etcd member {} {what}", member.name));
    Some(finding.suggest(Next::advice(next)))
}

pub fn split(etcd: &Etcd) -> Option<Finding> {
    let (severity, headline, lines, next) = match degraded::split(&etcd.members)? {
        Split::ClusterIds(ids) => (
            Severity::Error,
            "etcd's members report different cluster IDs".to_owned(),
            ids.iter().map(|(name, id)| format!("{name} is in cluster {id:x}")).collect(),
            "A member may have been restored or reset alone. Back up each member before you change \
             anything.",
        ),
        Split::Leaders(names) => (
            Severity::Warning,
            format!("etcd has more than one leader: {}", text::some_of(&names, 5)),
            Vec::new(),
            "Check again. If it stays so, the members cannot reach each other.",
        ),
    };
    let finding = Finding::new(&catalogue::CLUSTER_SPLIT, "members", format!("{headline}."))
        .at_most(severity);
    Some(finding.evidence(lines).about(Subject::Quorum, headline).suggest(Next::advice(next)))
}
