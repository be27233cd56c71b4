//! Findings about what the links mean for the cluster as a whole.

use triage_health::{Finding, Next, Severity, Subject};

use super::words::{self, certificates_of, object, subject};
use crate::catalogue;
use crate::model::Etcd;
use crate::model::links::{Link, LinkResult};

/// Pairs that are named one by one.
const PAIRS_SHOWN: usize = 6;

fn reverse<'a>(etcd: &'a Etcd, link: &Link) -> Option<&'a Link> {
    etcd.links.iter().find(|other| (other.from, other.to) == (link.to, link.from))
}

pub fn at_risk(etcd: &Etcd) -> Option<Finding> {
    let (quorum, members) = (etcd.quorum.as_ref()?, &etcd.members);
    let has_failure = etcd.links.iter().any(|link| link.result() == LinkResult::Fails);
    let (needed, voters, fatal) = (quorum.needed, quorum.voters, words::fatal(members, quorum));
    let (message, severity) = match quorum.survives_restart {
        Some(true) => return None,
        None if !has_failure => return None,
        Some(false) if quorum.can_form && !quorum.has_spare_voter() => return None,
        None => (
            format!(
                "Restarting {fatal} may lose quorum, because some links are not known to work. \
                 Quorum needs {needed} of {voters} voting members."
            ),
            Severity::Warning,
        ),
        Some(false) => {
            let message = match quorum.can_form {
                true => format!(
                    "Restarting {fatal} loses quorum. Quorum needs {needed} of \
                     {voters} voting members."
                ),
                false if has_failure => format!(
                    "If etcd still works, it works only through connections that are already \
                     open. Do not restart any member. Quorum needs {needed} of {voters} voting \
                     members."
                ),
                false => format!("Fewer than {needed} of the {voters} voting members are up."),
            };
            let recovers = quorum.recovers(members, &etcd.links);
            (message, if recovers { Severity::Warning } else { Severity::Error })
        }
    };
    let down = (members.iter().filter(|member| !member.is_learner)).filter_map(|member| {
        Some(format!("{} is down: {}", member.name, words::down(member.down()?)))
    });
    let headline = match (quorum.can_form, quorum.survives_restart) {
        (false, _) if !has_failure => "etcd has lost quorum",
        (_, None) => "etcd's quorum may not survive a restart",
        _ => "etcd's quorum would not survive a restart",
    };
    let mut at_fault = Vec::new();
    for member in members.iter().filter(|member| !member.is_learner) {
        at_fault.extend(member.down().map(|_| subject(member)));
        at_fault.extend(etcd.is_refused(member).then(|| certificates_of(member)));
    }
    let finding = Finding::new(&catalogue::QUORUM_AT_RISK, "quorum", message)
        .about(Subject::Quorum, headline)
        .caused_by(at_fault)
        .evidence(down)
        .evidence(weak_pairs(etcd))
        .suggest(Next::advice(
            "Do not update, reboot or roll out the control plane until this is fixed.",
        ));
    Some(finding.at_most(severity))
}

/// The pairs of voters that have no link that surely works.
fn weak_pairs(etcd: &Etcd) -> Vec<String> {
    let members = &etcd.members;
    let is_of_voters =
        |link: &&Link| !members[link.from].is_learner && !members[link.to].is_learner;
    let pairs: Vec<(&Link, LinkResult)> = (etcd.links.iter().filter(is_of_voters))
        .filter(|link| link.from < link.to)
        .filter_map(|link| Some((link, link.result().max(reverse(etcd, link)?.result()))))
        .collect();
    if pairs.len() > 1 && pairs.iter().all(|(_, best)| *best == LinkResult::Fails) {
        return vec!["No voting member can open a connection to another".to_owned()];
    }
    let lines = pairs.iter().filter_map(|(link, best)| {
        let state = match best {
            LinkResult::Fails => "cannot connect in either direction",
            LinkResult::DependsOnDns => {
                "can connect only if DNS maps a source address to a name \
                 in the certificate"
            }
            LinkResult::Unknown => "may be unable to connect: a link between them is unknown",
            LinkResult::Ok => return None,
        };
        Some(format!("{} and {} {state}", members[link.from].name, members[link.to].name))
    });
    lines.take(PAIRS_SHOWN).collect()
}

/// A member that cannot connect at all gets nothing at all, which the other findings say.
pub fn snapshot(etcd: &Etcd, at: usize) -> Option<Finding> {
    let members = &etcd.members;
    let is_one_way = |link: &&Link| {
        link.to == at
            && !members[link.from].is_learner
            && members[link.from].down().is_none()
            && link.result() == LinkResult::Fails
            && reverse(etcd, link).is_some_and(|back| back.result() != LinkResult::Fails)
    };
    let blocked: Vec<&Link> = etcd.links.iter().filter(is_one_way).collect();
    let reason = words::doubt(members, blocked.first()?.worst_doubt()?);
    let leaders = words::names(members, blocked.iter().map(|link| link.from));
    let message = format!(
        "{leaders} cannot send a snapshot to this member. If it falls far behind, it cannot \
         catch up."
    );
    let finding = Finding::new(&catalogue::SNAPSHOT_BLOCKED, object(&members[at]), message).about(
        subject(&members[at]),
        format!("etcd member {} cannot get a snapshot", members[at].name),
    );
    let finding = finding.caused_by([certificates_of(&members[at])]);
    Some(
        finding.evidence([reason]).suggest(Next::advice(
            "Fix that certificate before this member has any long downtime.",
        )),
    )
}
