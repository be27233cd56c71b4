//! What members that are up say of themselves: alarms, and the size of each database.

use triage_health::{Commands, Finding, Next, Subject};
use triage_plugin::{Check, Context, Gap, Needed};

use super::words::{self, object, subject};
use super::{degraded, etcdctl, unknown};
use crate::evidence::health::AlarmKind;
use crate::evidence::object_count::{self, Stored};
use crate::model::database::Database;
use crate::model::signs::Health;
use crate::model::{Etcd, Member};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    name: "alarms",
    summary: "etcd's alarms and the size of each database were read",
    codes: &[
        &catalogue::ETCD_ALARM,
        &catalogue::DATABASE_NEAR_QUOTA,
        &catalogue::CLUSTER_SPLIT,
        &catalogue::MEMBER_DEGRADED,
    ],
    needs: &[Needed::<Etcd>::Judged(&[&needs::HEALTH, &needs::OBJECT_COUNTS], gaps)],
    findings,
    ..Check::EMPTY
};

const KINDS_SHOWN: usize = 4;

fn gaps(etcd: &Etcd, context: &Context) -> Vec<Gap> {
    if etcd.members.is_empty() {
        return Vec::new();
    }
    let lacks_size = |member: &Member| member.status.is_none() && member.health != Health::Down;
    let why = if !etcd.has_alarm_list {
        format!("etcd's alarms are unknown: {}", unknown::no_reply(etcd, "alarm list"))
    } else if etcd.voters().any(lacks_size) {
        let why = unknown::no_reply(etcd, "endpoint status --cluster");
        format!("a database's size is unknown: {why}")
    } else {
        return Vec::new();
    };
    vec![Gap::new(why).expected_if(unknown::lacks_exec(etcd, context))]
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for member in &etcd.members {
        let database = Database::of(member, etcd.layout);
        for &kind in &member.alarms {
            let mut finding = alarm(etcd, Some(&member.name), kind, &context.commands);
            if kind == AlarmKind::NoSpace {
                finding = finding.evidence(database.map(size)).evidence(contents(etcd));
            }
            findings.push(finding);
        }
        findings.extend(database.and_then(|database| near_quota(etcd, member, database)));
        findings.extend(degraded::of_member(etcd, member));
    }
    for stray in &etcd.strays.alarms {
        let id = stray.member.map(|id| id.to_string());
        findings.push(alarm(etcd, id.as_deref(), stray.kind, &context.commands));
    }
    findings.extend(degraded::split(etcd));
    findings
}

fn near_quota(etcd: &Etcd, member: &Member, database: Database) -> Option<Finding> {
    if !database.is_near_quota() || member.alarms.contains(&AlarmKind::NoSpace) {
        return None;
    }
    let percent = database.percent()?;
    let message =
        format!("Its database is at {percent}% of its quota. At 100%, etcd refuses all writes.");
    let next = if database.is_fragmented() == Some(false) {
        "Delete objects that are not needed, or raise the quota. Defragmenting alone frees too \
         little."
    } else {
        "Run `etcdctl defrag` on one member at a time, the leader last. Each member pauses while \
         it runs."
    };
    let finding = Finding::new(&catalogue::DATABASE_NEAR_QUOTA, object(member), message)
        .evidence([size(database)])
        .evidence(contents(etcd))
        .about(subject(member), format!("etcd's database on {} is {percent}% full", member.name));
    Some(finding.suggest(Next::advice(next)))
}

/// The kinds of object that it holds most of.
fn contents(etcd: &Etcd) -> Option<String> {
    let stored = object_count::parse(&etcd.evidence.object_counts.first()?.content.0);
    let lead =
        if stored.first()?.bytes.is_some() { "The largest kinds" } else { "The most objects" };
    let kinds = stored.iter().take(KINDS_SHOWN).map(|Stored { resource, count, bytes }| {
        let size = bytes.map(|bytes| format!(" ({})", words::bytes(bytes))).unwrap_or_default();
        format!("{count} {resource}{size}")
    });
    Some(format!("{lead}: {}", Vec::from_iter(kinds).join(", ")))
}

fn size(database: Database) -> String {
    let mut line = format!("The database has {}", words::bytes(database.size));
    if let Some(in_use) = database.in_use {
        line += &format!(", of which {} is in use", words::bytes(in_use));
    }
    match database.quota.map(words::bytes) {
        Some(quota) if database.is_quota_assumed => {
            format!("{line}. The quota was not found. The default is {quota}")
        }
        Some(quota) => format!("{line}. The quota is {quota}"),
        None => line,
    }
}

fn alarm(etcd: &Etcd, member: Option<&str>, kind: AlarmKind, commands: &Commands) -> Finding {
    let disarm = etcdctl::command(etcd, &["alarm", "disarm"], commands).text;
    let (effect, next) = match kind {
        AlarmKind::NoSpace => (
            "The whole cluster refuses writes until the alarm is cleared.",
            "Compact with `etcdctl compact REVISION`. Run `etcdctl defrag` on one member at a \
             time. If the database is still near its quota, raise the quota. Then clear the alarm.",
        ),
        AlarmKind::Corrupt => (
            "A member's data differs from the others', and etcd refuses requests.",
            "Back up a healthy member. Remove the member with the wrong data, delete that data, \
             and add the member again. Then clear the alarm.",
        ),
        AlarmKind::Other => {
            ("This plugin does not know that alarm.", "Read `etcdctl alarm list` and etcd's log.")
        }
    };
    let finding = match member {
        Some(name) => {
            let message = format!("This member has raised the {kind} alarm. {effect}");
            Finding::new(&catalogue::ETCD_ALARM, format!("member/{name}"), message).about(
                Subject::Member(name.to_owned()),
                format!("etcd member {name} has a {kind} alarm"),
            )
        }
        None => {
            let message = format!("A member has raised the {kind} alarm. {effect}");
            Finding::new(&catalogue::ETCD_ALARM, "members", message)
                .about(words::operator(), format!("etcd has a {kind} alarm"))
        }
    };
    finding
        .evidence([format!("To clear the alarm, once its cause is fixed: {disarm}")])
        .suggest(Next::advice(next))
}
