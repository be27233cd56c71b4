//! Findings about members that are down, alarms and full databases.

use triage_health::object::Condition;
use triage_health::{Commands, Finding, Next, Severity, Subject};
use triage_text as text;

use super::etcdctl;
use super::words::{self, object, subject};
use crate::catalogue;
use crate::evidence::health::AlarmKind;
use crate::model::database::Database;
use crate::model::health::{Down, Health, Witness};
use crate::model::rollout::{self, Restart};
use crate::model::{Etcd, Layout, Member};

pub fn down(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let (name, first) = (&member.name, member.down()?);
    let lasted = rollout::down_since(member).map(|since| etcd.as_of.now.duration_since(since));
    let headline = match lasted.filter(|lasted| lasted.as_secs() >= 60) {
        Some(lasted) => format!("etcd member {name} has been down for {}", text::duration(lasted)),
        None => format!("etcd member {name} is down"),
    };
    let crash = member.pod.and_then(|pod| pod.failing_container("etcd")).map(|container| {
        let (fault, message) = (container.fault().unwrap_or_default(), container.last_message());
        format!("Container {} is {fault}. {}", container.name, text::one_line(message))
    });
    let message = format!("This member is down: {}.", words::down(first));
    let finding = Finding::new(&catalogue::MEMBER_DOWN, object(member), message)
        .evidence(member.signs[1..].iter().map(|sign| words::capital(&words::down(sign))))
        .evidence(crash)
        .evidence(conditions_about(etcd, member).map(Condition::quote))
        .caused_by(causes(etcd, member));
    if let Some(restart) = rollout::planned_restart(etcd, member) {
        let why = match restart {
            Restart::Rollout(revision) => format!("It is restarting for revision {revision}"),
            Restart::NodeUpdate => "Its node is being updated".to_owned(),
        };
        let finding = finding.about(subject(member), format!("etcd member {name} is restarting"));
        let wait = Next::advice("Wait a few minutes, then check again.");
        return Some(finding.evidence([why]).suggest(wait).at_most(Severity::Warning));
    }
    let finding = with_next_step(finding.about(subject(member), headline), etcd, member, commands);
    Some(finding.at_most(if member.is_learner { Severity::Warning } else { Severity::Error }))
}

/// What keeps a member down. After a change of address, its certificate is only one more symptom.
fn causes(etcd: &Etcd, member: &Member) -> Vec<Subject> {
    let mut causes = Vec::new();
    if member.is_node_down() {
        causes.extend(member.node.clone().map(Subject::Node));
    }
    if etcd.is_refused(member) && !member.has_moved {
        causes.push(words::certificates_of(member));
    }
    causes
}

fn with_next_step(finding: Finding, etcd: &Etcd, member: &Member, commands: &Commands) -> Finding {
    if etcd.is_refused(member) {
        return finding.suggest(Next::advice(
            "Fix its peer certificate, as the other findings say. Do not remove the member, and do \
             not delete its data.",
        ));
    }
    if member.has_moved {
        return finding.suggest(Next::advice("Fix its address, as node-address-changed says."));
    }
    let look = match (member.node_object.filter(|_| member.is_node_down()), member.pod) {
        (Some(node), _) => {
            Next::command(commands.client(["describe", "node", &node.metadata.name]))
        }
        (None, Some(pod)) if pod.runs_etcd() => Next::command(commands.client([
            "-n",
            pod.namespace(),
            "logs",
            &pod.metadata.name,
            "-c",
            pod.etcd_container(),
            "--tail=100",
        ])),
        _ if !member.is_started => {
            Next::advice("Start etcd on the new member. If it does not join, read its log.")
        }
        _ => Next::advice(format!(
            "Check that etcd runs on {}, and read its log there.",
            member.node_or_name()
        )),
    };
    if etcd.quorum.as_ref().is_some_and(|quorum| !quorum.can_form) {
        let note = "Without quorum no member can be removed. Bring members back. If too many are \
            lost for good, restore etcd from a backup";
        return finding.evidence([note]).suggest(look);
    }
    let (remove, then) =
        (etcdctl::member_remove(etcd, member, commands), after_removal(etcd, member));
    match member.down() {
        Some(Down::NodeGone) => finding
            .evidence(["If it will not come back, remove it. Until then it counts towards the quorum size"].into_iter().filter(|_| !member.is_learner))
            .evidence(then)
            .suggest(remove),
        _ => finding
            .evidence([format!("Only if it will not come back, remove it: {}", remove.text)])
            .evidence(then)
            .suggest(look),
    }
}

fn after_removal(etcd: &Etcd, member: &Member) -> Option<&'static str> {
    match etcd.layout {
        Layout::OpenShift if member.node.is_some() => Some(
            "After a removal, delete the node's three etcd Secrets and replace its Machine. From \
             4.11 the operator removes the member itself, once its Node and Machine are deleted",
        ),
        Layout::Kubeadm => Some(
            "`kubeadm reset phase remove-etcd-member` on its node removes it too. Deleting the \
             Node does not",
        ),
        Layout::K3s | Layout::Rke2 if member.node_object.is_some() => {
            Some("Deleting its Node removes it too")
        }
        _ => None,
    }
}

/// The operator's bad conditions that come of this member being down.
pub fn conditions_about<'a>(
    etcd: &Etcd<'a>,
    member: &'a Member,
) -> impl Iterator<Item = &'a Condition> + use<'a> {
    let conditions = etcd.evidence.operator.known().iter().flat_map(|it| &it.status.conditions);
    conditions.filter(move |condition| {
        let message = &condition.message;
        let is_named = match condition.kind.starts_with("EtcdMembers") {
            true => message.split(", ").any(|part| part.split(' ').next() == Some(&member.name)),
            false => {
                message.contains("not fault tolerant")
                    || words::mentions(message, member.node_or_name())
            }
        };
        condition.is_bad() && is_named && !member.signs.is_empty()
    })
}

pub fn disputed(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let Health::Disputed(witness) = member.health else { return None };
    let up = match witness {
        Witness::Etcd => "etcd says that this member is healthy",
        Witness::Pod => "This member's pod is ready",
    };
    let message = format!("{up}, but {}.", words::down(member.signs.first()?));
    let next = match commands.is_from_files() {
        true => "The member may have just stopped or come back. Check the cluster itself.",
        false => "The member may have just stopped or come back. Check again in a few minutes.",
    };
    let finding = Finding::new(&catalogue::SOURCES_DISAGREE, object(member), message)
        .evidence(member.signs[1..].iter().map(|sign| words::capital(&words::down(sign))))
        .evidence(conditions_about(etcd, member).map(Condition::quote))
        .about(subject(member), format!("etcd member {} may be down", member.name))
        .caused_by(causes(etcd, member));
    Some(finding.suggest(Next::advice(next)))
}

/// Failures and alarms of members that are not known.
pub fn of_strays(etcd: &Etcd, commands: &Commands) -> Vec<Finding> {
    let down = etcd.strays.down.iter().map(|(name, sign)| {
        let message = format!("A member is down: {}.", words::down(sign));
        Finding::new(&catalogue::MEMBER_DOWN, format!("member/{name}"), message)
            .about(Subject::Member(name.clone()), format!("etcd member {name} is down"))
            .suggest(Next::advice(
                "Find it in `etcdctl member list`. Check that etcd runs there, and read its log.",
            ))
    });
    let alarms = etcd.strays.alarms.iter().map(|stray| {
        alarm(etcd, stray.member.map(|id| id.to_string()).as_deref(), stray.kind, commands)
    });
    down.chain(alarms).collect()
}

pub fn storage(etcd: &Etcd, member: &Member, commands: &Commands) -> Vec<Finding> {
    let database = Database::of(member, etcd.layout);
    let raised = |&kind: &AlarmKind| {
        let size = database.filter(|_| kind == AlarmKind::NoSpace).map(size);
        alarm(etcd, Some(&member.name), kind, commands).evidence(size)
    };
    let mut findings: Vec<Finding> = member.alarms.iter().map(raised).collect();
    let near =
        database.filter(|it| it.is_near_quota() && !member.alarms.contains(&AlarmKind::NoSpace));
    findings.extend(near.map(|database| {
        let percent = database.percent().unwrap_or_default();
        let message = format!("Its database is at {percent}% of its quota. At 100%, etcd refuses all writes.");
        let next = match database.is_fragmented() {
            Some(false) => "Delete objects that are not needed, or raise the quota. Defragmenting alone frees too little.",
            _ => "Run `etcdctl defrag` on one member at a time, the leader last. Each member pauses while it runs.",
        };
        Finding::new(&catalogue::DATABASE_NEAR_QUOTA, object(member), message)
            .evidence([size(database)])
            .about(subject(member), format!("etcd's database on {} is {percent}% full", member.name))
            .suggest(Next::advice(next))
    }));
    findings
}

fn size(database: Database) -> String {
    let mut line = format!("The database has {}", words::bytes(database.size));
    line.extend(
        database.in_use.map(|in_use| format!(", of which {} is in use", words::bytes(in_use))),
    );
    let whose = if database.is_quota_assumed {
        "The quota was not found. The default"
    } else {
        "The quota"
    };
    line.extend(database.quota.map(|quota| format!(". {whose} is {}", words::bytes(quota))));
    line
}

fn alarm(etcd: &Etcd, member: Option<&str>, kind: AlarmKind, commands: &Commands) -> Finding {
    let who = member.map_or("etcd".to_owned(), |name| format!("etcd member {name}"));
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
    let lead = if member.is_some() { "This member" } else { "A member" };
    let message = format!("{lead} has raised the {kind} alarm. {effect}");
    Finding::new(
        &catalogue::ETCD_ALARM,
        member.map_or("members".to_owned(), |it| format!("member/{it}")),
        message,
    )
    .evidence([format!("To clear the alarm, once its cause is fixed: {disarm}")])
    .about(
        member.map_or(words::operator(), |it| Subject::Member(it.to_owned())),
        format!("{who} has a {kind} alarm"),
    )
    .suggest(Next::advice(next))
}
