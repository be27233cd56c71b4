//! Whether each member is up, and whether quorum survives a restart.

use triage_health::object::Condition;
use triage_health::{Commands, Finding, Next, Severity, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::words::{self, object, subject};
use super::{etcdctl, quorum, unknown};
use crate::model::rollout::{self, Restart};
use crate::model::signs::{Down, Health, Witness};
use crate::model::{Etcd, Layout, Member};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    name: "health",
    summary: "Each member is known to be up or down",
    codes: &[&catalogue::MEMBER_DOWN, &catalogue::QUORUM_AT_RISK, &catalogue::SOURCES_DISAGREE],
    blind_spots: Some(&[&catalogue::MEMBER_DOWN, &catalogue::QUORUM_AT_RISK]),
    needs: &[Needed::<Etcd>::Judged(
        &[&needs::HEALTH, &needs::NODES, &needs::OPENSHIFT_PODS, &needs::OPERATOR, &needs::LOGS],
        gaps,
    )],
    findings,
    ..Check::EMPTY
};

fn gaps(etcd: &Etcd, context: &Context) -> Vec<Gap> {
    let mut gaps = Vec::from_iter(etcd.damaged_replies.iter().map(Gap::new));
    gaps.extend(unknown_health(etcd, context));
    gaps
}

fn unknown_health(etcd: &Etcd, context: &Context) -> Option<Gap> {
    let why = unknown::no_reply(etcd, "endpoint health --cluster");
    let unknown = etcd.members_where(|member| member.health == Health::Unknown);
    if !unknown.is_empty() {
        let is_all = unknown.len() == etcd.members.len();
        let whose = if is_all { "the members".to_owned() } else { words::some_members(&unknown) };
        return Some(Gap::new(format!("the health of {whose} is unknown: {why}")));
    }
    // A dump that has some of etcd's replies has lost this one.
    let unasked = etcd.members_where(|member| {
        let can_be_asked = !member.is_learner && !member.is_obfuscated();
        can_be_asked && member.health == Health::Healthy && !member.was_checked
    });
    if unasked.is_empty() || etcd.evidence.health.known().is_empty() {
        return None;
    }
    let whose = words::some_members(&unasked);
    let gap = Gap::new(format!("etcd's own health check of {whose} is missing: {why}"));
    Some(gap.expected_if(unknown::lacks_exec(etcd, context)))
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::from_iter(quorum::at_risk(etcd));
    for member in &etcd.members {
        findings.extend(down(etcd, member, &context.commands));
        findings.extend(disputed(etcd, member, &context.commands));
    }
    let exited =
        Vec::from_iter(etcd.others.iter().filter(|other| other.exit.is_some()).map(subject));
    let strays = etcd.strays.down.iter().map(|(name, sign)| stray(name, sign));
    findings.extend(strays.map(|finding| finding.caused_by(exited.clone())));
    findings
}

fn down(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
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
        .evidence(member.signs[1..].iter().map(|sign| text::capital(&words::down(sign))))
        .evidence(crash)
        .evidence(conditions_about(etcd, member).into_iter().map(Condition::quote))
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
    if member.exit.is_some() {
        return finding.suggest(Next::advice("Do as member-cannot-start says."));
    }
    let look = where_to_look(member, commands);
    if etcd.is_quorum_lost() {
        let note = "Without quorum no member can be removed. Bring members back. If too many are \
            lost for good, restore etcd from a backup";
        return finding.evidence([note]).suggest(look);
    }
    let remove = etcdctl::member_remove(etcd, member, commands);
    let then = after_removal(etcd, member);
    if member.down() != Some(&Down::NodeGone) {
        let note = format!("Only if it will not come back, remove it: {}", remove.text);
        return finding.evidence([note]).evidence(then).suggest(look);
    }
    if member.is_learner {
        return finding.evidence(then).suggest(remove);
    }
    let note = "If it will not come back, remove it. Until then it counts towards the quorum size";
    finding.evidence([note]).evidence(then).suggest(remove)
}

fn where_to_look(member: &Member, commands: &Commands) -> Next {
    if let Some(node) = member.node_object
        && member.is_node_down()
    {
        return Next::command(commands.client(["describe", "node", node.name()]));
    }
    if let Some(pod) = member.pod
        && pod.runs_etcd()
    {
        let (name, container) = (&pod.metadata.name, pod.etcd_container());
        let logs = ["-n", pod.namespace(), "logs", name, "-c", container, "--tail=100"];
        return Next::command(commands.client(logs));
    }
    if !member.is_started {
        return Next::advice("Start etcd on the new member. If it does not join, read its log.");
    }
    Next::advice(format!(
        "Check that etcd runs on {}, and read its log there.",
        member.node_or_name()
    ))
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
pub fn conditions_about<'a>(etcd: &Etcd<'a>, member: &Member) -> Vec<&'a Condition> {
    if member.signs.is_empty() {
        return Vec::new();
    }
    let operators = etcd.evidence.operator.known().iter();
    let conditions = operators.flat_map(|operator| &operator.status.conditions);
    conditions.filter(|condition| condition.is_bad() && is_about(condition, member)).collect()
}

fn is_about(Condition { kind, message, .. }: &Condition, member: &Member) -> bool {
    if kind.starts_with("EtcdMembers") {
        return message.split(", ").any(|part| part.split(' ').next() == Some(&member.name));
    }
    message.contains("not fault tolerant") || words::mentions(message, member.node_or_name())
}

fn disputed(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let Health::Disputed(witness) = member.health else { return None };
    let up = match witness {
        Witness::Etcd => "etcd says that this member is healthy",
        Witness::Pod => "This member's pod is ready",
    };
    let message = format!("{up}, but {}.", words::down(member.signs.first()?));
    let check =
        if commands.is_from_files() { "the cluster itself" } else { "again in a few minutes" };
    let next = format!("The member may have just stopped or come back. Check {check}.");
    let finding = Finding::new(&catalogue::SOURCES_DISAGREE, object(member), message)
        .evidence(member.signs[1..].iter().map(|sign| text::capital(&words::down(sign))))
        .evidence(conditions_about(etcd, member).into_iter().map(Condition::quote))
        .about(subject(member), format!("etcd member {} may be down", member.name))
        .caused_by(causes(etcd, member));
    Some(finding.suggest(Next::advice(next)))
}

/// A failure of a member that is not known.
fn stray(name: &str, sign: &Down) -> Finding {
    let message = format!("A member is down: {}.", words::down(sign));
    let next = "Find it in `etcdctl member list`. Check that etcd runs there, and read its log.";
    Finding::new(&catalogue::MEMBER_DOWN, format!("member/{name}"), message)
        .about(Subject::Member(name.to_owned()), format!("etcd member {name} is down"))
        .suggest(Next::advice(next))
}
