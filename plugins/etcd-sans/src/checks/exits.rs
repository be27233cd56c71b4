//! Members whose log says why they do not run.

use triage_health::{Commands, Finding, Next, Severity, Subject};
use triage_plugin::{Check, Context, Needed};
use triage_text as text;

use super::words::{self, object, subject, who};
use super::{logs, way_out};
use crate::evidence::log::{Cause, Exit};
use crate::model::exits::{self, Spare};
use crate::model::{Etcd, Member};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    codes: &[&catalogue::MEMBER_CANNOT_START, &catalogue::CLUSTER_SPLIT],
    blind_spots: Some(&[&catalogue::MEMBER_CANNOT_START]),
    needs: &[Needed::<Etcd>::Judged(&[&needs::LOGS], logs::gaps)],
    findings,
    ..logs::CHECK
};

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let (everyone, mut findings) = (etcd.everyone(), Vec::new());
    let mut has_odd_one = false;
    for member in &everyone {
        let odd = exits::odd_one_out(member, &everyone, etcd.window);
        if let Some(exit) = member.exit.as_ref().or(odd.as_ref()) {
            has_odd_one |= odd.is_some() || exit.quote.cause() == Cause::OtherCluster;
            findings.push(cannot_start(etcd, member, exit, &context.commands));
        }
    }
    if !has_odd_one && !etcd.is_split() {
        findings.extend(everyone.iter().find_map(|member| foreign_peer(etcd, member)));
    }
    findings
}

fn cannot_start(etcd: &Etcd, member: &Member, exit: &Exit, commands: &Commands) -> Finding {
    let cause = exit.quote.cause();
    let verb =
        if exit.had_served && cause != Cause::LostData { "has stopped" } else { "cannot start" };
    let headline = format!("{} {verb}: {}", who(member), reason(exit));
    let when = exit.at.map(|at| format!(" at {}", text::time(at))).unwrap_or_default();
    let mut finding =
        Finding::new(&catalogue::MEMBER_CANNOT_START, object(member), format!("{headline}."))
            .evidence([format!("It logged{when}: {}", text::one_line(&exit.quote.0))])
            .about(subject(member), headline)
            .suggest_steps(steps(etcd, member, exit, commands));
    if etcd.can_spare(member) != Spare::Yes {
        finding.links.effects.push(Subject::EtcdRequests);
    }
    // A member that is removed while it runs just stops. One that keeps failing has a new line.
    let is_old = exit.not_before.is_some_and(|at| at < etcd.window.start());
    let has_left = !etcd.is_listed(member)
        && ((cause == Cause::Removed && exit.had_served) || (is_old && etcd.quorum.is_some()));
    if has_left || member.is_learner { finding.at_most(Severity::Warning) } else { finding }
}

fn reason(exit: &Exit) -> String {
    let address = exit.quote.address().unwrap_or("its address");
    match exit.quote.cause() {
        Cause::DiskFull => "its disk is full".to_owned(),
        Cause::DiskFails => "its disk fails with I/O errors".to_owned(),
        Cause::PortInUse => format!("{address} is in use by another process"),
        Cause::AddressGone => {
            format!("it must listen on {address}, and its host does not have that address")
        }
        Cause::DamagedWal => "its write-ahead log (WAL) is damaged".to_owned(),
        Cause::DamagedDatabase => "its database file is damaged".to_owned(),
        Cause::DatabaseBehind => {
            "its database file is missing, or older than its last snapshot".to_owned()
        }
        Cause::LostData => {
            "it has lost its data, and the cluster still knows its old ID".to_owned()
        }
        Cause::Diverged => "its data differs from that of its peers".to_owned(),
        Cause::Removed => "it was removed from the cluster".to_owned(),
        Cause::OtherCluster => "its cluster ID differs from that of its peers".to_owned(),
        Cause::TooOld => "its etcd is older than the cluster's version".to_owned(),
        Cause::Other => text::cut_middle(&text::one_line(&exit.quote.0), 140),
    }
}

fn steps(etcd: &Etcd, member: &Member, exit: &Exit, commands: &Commands) -> Vec<Next> {
    let node = words::place(member);
    let advice = match exit.quote.cause() {
        Cause::DiskFull => format!(
            "On {node}, free space on the file system of etcd's data folder, and start etcd. Delete \
             no file under member/."
        ),
        Cause::DiskFails => format!(
            "On {node}, read `dmesg`. Repair the disk, and start etcd. Copy its data folder first, \
             if you can."
        ),
        Cause::PortInUse => {
            format!(
                "On {node}, find the process with `ss -ltnp`. It may be an earlier etcd. Stop it."
            )
        }
        Cause::AddressGone => format!(
            "Give {node} its old address back. Or else change the address in etcd's flags, its \
             certificates and the member list. Keep its data."
        ),
        Cause::TooOld => format!("On {node}, run the newer etcd again. Keep its data."),
        Cause::OtherCluster => {
            "Back up every member. Find out which side has the right data. Only \
            then remove the members of the other side, and add them again with no data."
                .to_owned()
        }
        Cause::Other => {
            format!("Read the lines before this one in etcd's log on {node}. Keep its data.")
        }
        Cause::DamagedWal
        | Cause::DamagedDatabase
        | Cause::DatabaseBehind
        | Cause::LostData
        | Cause::Diverged
        | Cause::Removed => return way_out::new_data(etcd, member, commands),
    };
    vec![Next::advice(advice)]
}

/// A member that serves, and logs that some peer is in another cluster.
fn foreign_peer(etcd: &Etcd, member: &Member) -> Option<Finding> {
    let line = exits::mismatch(member, etcd.window)?;
    let headline = format!("{} talks to a peer that has another cluster ID", who(member));
    let next = "Compare the cluster_id in `etcdctl endpoint status -w json` of each member. Look \
        for an old etcd that still runs on a node.";
    let finding =
        Finding::new(&catalogue::CLUSTER_SPLIT, "members", format!("{headline}.")).evidence([
            format!("{}: {}", text::count(line.count, "time"), text::one_line(&line.value.0)),
        ]);
    Some(finding.titled(headline).at_most(Severity::Warning).suggest(Next::advice(next)))
}
