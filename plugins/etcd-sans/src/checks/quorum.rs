//! Findings about what the links mean for the cluster as a whole.

use triage_health::{Finding, Next, Severity, Subject};

use super::words::{self, certificates_of, object, subject};
use crate::catalogue;
use crate::model::Etcd;
use crate::model::links::{Link, LinkResult};
use crate::model::quorum::Quorum;

/// Pairs that are named one by one.
const PAIRS_SHOWN: usize = 6;

fn reverse<'a>(etcd: &'a Etcd, link: &Link) -> Option<&'a Link> {
    etcd.links.iter().find(|other| (other.from, other.to) == (link.to, link.from))
}

pub fn at_risk(etcd: &Etcd) -> Option<Finding> {
    let quorum = etcd.quorum.as_ref()?;
    let has_failure = etcd.has_link(LinkResult::Fails);
    let severity = match quorum.survives_restart {
        Some(true) => return None,
        None if !has_failure => return None,
        None => Severity::Warning,
        Some(false) if quorum.can_form && !quorum.has_spare_voter() => return None,
        Some(false) if quorum.recovers(&etcd.members, &etcd.links) => Severity::Warning,
        Some(false) => Severity::Error,
    };
    let (headline, message) = describe(etcd, quorum, has_failure);
    let mut finding = Finding::new(&catalogue::QUORUM_AT_RISK, "quorum", message)
        .about(Subject::Quorum, headline);
    for member in etcd.voters() {
        if let Some(sign) = member.down() {
            let line = format!("{} is down: {}", member.name, words::down(sign));
            finding = finding.evidence([line]).caused_by([subject(member)]);
        }
        if etcd.is_refused(member) {
            finding = finding.caused_by([certificates_of(member)]);
        }
    }
    if !quorum.can_form {
        finding.links.effects.push(Subject::EtcdRequests);
    }
    let next = "Do not update, reboot or roll out the control plane until this is fixed.";
    Some(finding.evidence(weak_pairs(etcd)).suggest(Next::advice(next)).at_most(severity))
}

/// The headline, and the message.
fn describe(etcd: &Etcd, quorum: &Quorum, has_failure: bool) -> (&'static str, String) {
    let (needed, voters, fatal) =
        (quorum.needed, quorum.voters, words::fatal(&etcd.members, quorum));
    let needs = format!("Quorum needs {needed} of {voters} voting members.");
    if quorum.survives_restart.is_none() {
        let why = "because some links are not known to work";
        let message = format!("Restarting {fatal} may lose quorum, {why}. {needs}");
        return ("etcd's quorum may not survive a restart", message);
    }
    let message = if quorum.can_form {
        format!("Restarting {fatal} loses quorum. {needs}")
    } else if has_failure {
        format!(
            "If etcd still works, it works only through connections that are already open. Do not \
             restart any member. {needs}"
        )
    } else {
        let message = format!("Fewer than {needed} of the {voters} voting members are up.");
        return ("etcd has lost quorum", message);
    };
    ("etcd's quorum would not survive a restart", message)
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
    let member = &members[at];
    let finding = Finding::new(&catalogue::SNAPSHOT_BLOCKED, object(member), message)
        .about(subject(member), format!("etcd member {} cannot get a snapshot", member.name))
        .caused_by([certificates_of(member)])
        .evidence([reason]);
    let next = "Fix that certificate before this member has any long downtime.";
    Some(finding.suggest(Next::advice(next)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::Evidence;
    use crate::model::fixture::{self, LONG_AGO, complete, pod};

    #[test]
    fn each_member_that_is_down_makes_it_worse() {
        let cases = [
            (vec![], None),
            (vec!["m0"], Some((Severity::Warning, "etcd's quorum would not survive a restart"))),
            (vec!["m0", "m1"], Some((Severity::Error, "etcd has lost quorum"))),
        ];
        for (down, expected) in cases {
            let openshift_pods = complete(down.iter().map(|name| pod(name, "False", LONG_AGO)));
            let evidence = Evidence { openshift_pods, ..fixture::listed() };
            let finding = at_risk(&Etcd::of(&evidence, &fixture::context()));
            let found = finding
                .as_ref()
                .map(|found| (found.severity, found.links.headline.as_deref().unwrap()));
            assert_eq!(found, expected, "{down:?}");
        }
    }
}
