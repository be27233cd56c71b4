//! What the links mean for the cluster as a whole.

use triage::{Finding, Severity};

use super::Case;
use crate::catalogue;
use crate::model::links::{Link, LinkResult};
use crate::model::quorum::Quorum;

/// Pairs that are named one by one.
const PAIRS_SHOWN: usize = 6;

fn reverse<'a>(case: &'a Case, link: &Link) -> Option<&'a Link> {
    case.links.iter().find(|other| (other.from, other.to) == (link.to, link.from))
}

pub fn at_risk(case: &Case) -> Option<Finding> {
    let (quorum, members) = (case.quorum.as_ref()?, case.members());
    let has_failure = case.links.iter().any(|link| link.result() == LinkResult::Fails);
    let (needed, voters, fatal) = (
        quorum.needed,
        quorum.voters,
        quorum.fatal.iter().map(|&at| &*members[at].name).collect::<Vec<_>>().join(" or "),
    );
    let (message, severity) = match quorum.survives_restart {
        Some(true) => return None,
        None if !has_failure => return None,
        Some(false) if quorum.can_form && !quorum.has_spare_voter() => return None,
        None => (
            format!(
                "Restarting {fatal} loses quorum ({needed} of {voters} voters), \
                 unless the doubtful links work."
            ),
            Severity::Warning,
        ),
        Some(false) => {
            let message = match quorum.can_form {
                true => format!("Restarting {fatal} loses quorum ({needed} of {voters} voters)."),
                false if has_failure => format!(
                    "New connections cannot form a quorum ({needed} of {voters} \
                     voters). If etcd still works, it is on old ones."
                ),
                false => format!("Fewer than {needed} of the {voters} voters are up."),
            };
            (message, if is_passing(case, quorum) { Severity::Warning } else { Severity::Error })
        }
    };
    let down = (members.iter().filter(|member| !member.is_learner))
        .filter_map(|member| Some(format!("{} is down: {}", member.name, member.down.as_ref()?)));
    let finding = Finding::new(&catalogue::QUORUM_AT_RISK, "quorum", message)
        .evidence(down)
        .evidence(weak_pairs(case))
        .next("Hold updates, reboots and rollouts of the control plane until this is mended.");
    Some(finding.at_most(severity))
}

/// Whether all is well once the members that are down come back, as in the midst of a rollout.
fn is_passing(case: &Case, quorum: &Quorum) -> bool {
    let mut recovered = case.members().to_vec();
    recovered.iter_mut().filter(|member| member.is_started).for_each(|member| member.down = None);
    let then = Quorum::judge(&recovered, &case.links);
    quorum.can_form && then.survives_restart != Some(false)
}

/// The pairs of voters that have no link that surely works.
fn weak_pairs(case: &Case) -> Vec<String> {
    let members = case.members();
    let is_of_voters =
        |link: &&Link| !members[link.from].is_learner && !members[link.to].is_learner;
    let pairs: Vec<(&Link, LinkResult)> = (case.links.iter().filter(is_of_voters))
        .filter(|link| link.from < link.to)
        .filter_map(|link| Some((link, link.result().max(reverse(case, link)?.result()))))
        .collect();
    if pairs.len() > 1 && pairs.iter().all(|(_, best)| *best == LinkResult::Fails) {
        return vec!["Every pair is cut: neither member can dial the other".to_owned()];
    }
    let lines = pairs.iter().filter_map(|(link, best)| {
        let state = match best {
            LinkResult::Fails => "are cut: neither can dial the other",
            LinkResult::DependsOnDns => "stay in touch only if DNS vouches for a source address",
            LinkResult::Unknown => "may be cut: a link between them is unknown",
            LinkResult::Ok => return None,
        };
        Some(format!("{} and {} {state}", members[link.from].name, members[link.to].name))
    });
    lines.take(PAIRS_SHOWN).collect()
}

/// A member that is cut off gets nothing at all, which the other findings say.
pub fn snapshot(case: &Case, at: usize) -> Option<Finding> {
    let members = case.members();
    let is_one_way = |link: &&Link| {
        link.to == at
            && !members[link.from].is_learner
            && link.result() == LinkResult::Fails
            && reverse(case, link).is_some_and(|back| back.result() != LinkResult::Fails)
    };
    let blocked: Vec<&Link> = case.links.iter().filter(is_one_way).collect();
    let reason = blocked.first()?.doubt()?.reason.clone();
    let leaders = case.names(blocked.iter().map(|link| link.from));
    let message = format!(
        "It cannot be sent a snapshot by {leaders}, so once far behind it would never catch up."
    );
    let finding = Finding::new(&catalogue::SNAPSHOT_BLOCKED, members[at].object(), message);
    Some(
        finding
            .evidence([reason])
            .next("Mend that certificate before this member is next down for long."),
    )
}
