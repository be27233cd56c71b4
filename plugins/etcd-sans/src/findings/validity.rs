//! Certificates that are wrong in something other than their names.

use jiff::{SignedDuration, Timestamp};
use triage::{Finding, text};

use super::{Case, remedy};
use crate::catalogue;
use crate::certificate::{Certificate, Trust};
use crate::model::links::{Doubt, LinkResult, Test};
use crate::model::{Held, Layout, Member, Place, Role};

const WARNING_PERIOD: SignedDuration = SignedDuration::from_hours(30 * 24);

/// When it, or the CA that it hangs from, ends.
fn end(held: &Held, roots: &[Certificate]) -> Timestamp {
    match held.chain.trust(roots) {
        Trust::Until(end) => end.min(held.chain.leaf.not_after),
        _ => held.chain.leaf.not_after,
    }
}

fn ends_soon(case: &Case, end: Timestamp) -> bool {
    end.duration_since(case.moment.now) < WARNING_PERIOD
}

/// Whether a new certificate from the same signer would be better, with the same names.
pub fn is_due_for_renewal(case: &Case, member: &Member, held: &Held) -> bool {
    let leaf = &held.chain.leaf;
    ends_soon(case, leaf.not_after)
        || held.chain.trust(member.roots.of(held.role)) == Trust::Refused
        || !leaf.may_serve
        || (held.role == Role::Peer && !leaf.may_dial)
}

fn in_use<'a>(member: &'a Member) -> impl Iterator<Item = &'a Held> {
    Role::ALL.into_iter().filter_map(|role| member.in_use(role))
}

/// One finding for those that are out of date, and one for those that soon will be.
pub fn dates(case: &Case, member: &Member) -> Vec<Finding> {
    let (mut expired, mut expiring) = (Vec::new(), Vec::new());
    for held in in_use(member) {
        let roots = member.roots.of(held.role);
        let end = end(held, roots);
        if let Some(fault) = case.moment.fault(&held.chain, roots) {
            expired.push((held, fault));
        } else if ends_soon(case, end) {
            let verb = if end < held.chain.leaf.not_after {
                "is from a CA that expires"
            } else {
                "expires"
            };
            let left = text::duration(end.duration_since(case.moment.now));
            expiring.push((held, format!("{verb} in {left}, at {}", text::time(end))));
        }
    }
    let kinds =
        [(&catalogue::CERTIFICATE_EXPIRED, expired), (&catalogue::CERTIFICATE_EXPIRING, expiring)];
    let findings = kinds.into_iter().filter_map(|(code, faults)| {
        let (held, fault) = faults.first()?;
        let message = format!("Its {} certificate {fault}.", held.role.name());
        let finding = Finding::new(code, member.object(), message)
            .evidence(faults.iter().map(|(held, fault)| format!("{} {fault}", held.origin)));
        let leaf = &held.chain.leaf;
        Some(if end(held, member.roots.of(held.role)) < leaf.not_after {
            finding.next(
                "Replace the CA: a new certificate from the same one does not help. etcd \
                 reads CA files only when it starts.",
            )
        } else if leaf.not_before > case.moment.now && leaf.not_after > case.moment.now {
            finding.next("Check the clocks of the node and of the host that issued it.")
        } else {
            remedy::renew(case, member, held.role).on(finding)
        })
    });
    findings.collect()
}

/// With no member list, the dates of the files are still worth knowing.
pub fn of_strays(case: &Case) -> Vec<Finding> {
    let files = case.model.strays.iter().filter(|held| held.place == Place::File);
    let findings = files.filter(|_| case.members().is_empty()).filter_map(|held| {
        let end = held.chain.leaf.not_after;
        let (code, fault) = match case.moment.fault(&held.chain, &[]) {
            Some(fault) => (&catalogue::CERTIFICATE_EXPIRED, fault),
            None if ends_soon(case, end) => {
                (&catalogue::CERTIFICATE_EXPIRING, format!("expires at {}", text::time(end)))
            }
            None => return None,
        };
        Some(Finding::new(
            code,
            &held.origin,
            format!("This {} certificate {fault}.", held.role.name()),
        ))
    });
    findings.collect()
}

/// What other members hold against this one's peer certificate, as dialler or as listener.
fn refusals<'a>(case: &'a Case, at: usize) -> impl Iterator<Item = &'a Doubt> {
    let about = case.links.iter().filter_map(move |link| match at {
        _ if link.to == at => link.dialler.as_ref(),
        _ if link.from == at => link.listener.as_ref(),
        _ => None,
    });
    about.filter(|doubt| doubt.result == LinkResult::Fails)
}

pub fn trust(case: &Case, at: usize) -> Option<Finding> {
    let member = &case.members()[at];
    let refusers = |held: &Held| -> Vec<usize> {
        // Clients are taken to trust what the member itself does.
        let is_judge = |&other: &usize| match held.role {
            Role::Peer => other != at && member.needs_peer_certificate(),
            _ => other == at,
        };
        let refuses = |&other: &usize| {
            held.chain.trust(case.members()[other].roots.of(held.role)) == Trust::Refused
        };
        (0..case.members().len()).filter(is_judge).filter(refuses).collect()
    };
    let refused: Vec<_> = in_use(member)
        .map(|held| (held, refusers(held)))
        .filter(|(_, by)| !by.is_empty())
        .collect();
    let (first, by) = refused.first()?;
    let message = match first.role {
        Role::Peer => format!(
            "Its peer certificate is from a CA that is not trusted by {}.",
            case.names(by.iter().copied())
        ),
        role => format!("Its {} certificate is not from the CA for that role.", role.name()),
    };
    let issuers = refused
        .iter()
        .map(|(held, _)| format!("{} was issued by {}", held.origin, held.chain.leaf.issuer_name));
    let finding =
        Finding::new(&catalogue::CERTIFICATE_UNTRUSTED, member.object(), message).evidence(issuers);
    let trusts_own = matches!(first.chain.trust(member.roots.of(first.role)), Trust::Until(_));
    Some(match trusts_own {
        true => finding.next(
            "Give every member the same CA file, and issue the odd certificates again \
             from that CA. etcd reads CA files only when it starts.",
        ),
        false => remedy::replace(case, member, first.role, "with the same names").on(finding),
    })
}

pub fn fitness(case: &Case, at: usize) -> Option<Finding> {
    let member = &case.members()[at];
    let by_peers =
        refusals(case, at).find(|doubt| matches!(doubt.test, Test::Usage | Test::AllowList));
    let (held, reason) = match by_peers {
        Some(doubt) => (member.in_use(Role::Peer)?, doubt.reason.clone()),
        None => {
            let held = in_use(member)
                .find(|held| held.role != Role::Peer && !held.chain.leaf.may_serve)?;
            let role = held.role.name();
            (
                held,
                format!(
                    "{}'s {role} certificate does not allow server authentication",
                    member.name
                ),
            )
        }
    };
    let finding = Finding::new(&catalogue::CERTIFICATE_UNFIT, member.object(), reason + ".")
        .evidence([format!("{} has the common name {}", held.origin, held.chain.leaf.common_name)]);
    Some(
        remedy::replace(case, member, held.role, "with both usages and an allowed name")
            .on(finding),
    )
}

pub fn differences(case: &Case, member: &Member) -> Option<Finding> {
    let pairs: Vec<(&Held, &Held)> = in_use(member)
        .filter_map(|used| {
            let differs =
                |held: &&Held| held.role == used.role && held.chain.leaf != used.chain.leaf;
            Some((used, member.held.iter().find(differs)?))
        })
        .collect();
    let (used, stored) = pairs.first()?;
    let message =
        format!("Its {} certificate in use is not the one in {}.", used.role.name(), stored.origin);
    let dated = |held: &Held| {
        format!("{}, from {}", held.describe(), text::time(held.chain.leaf.not_before))
    };
    let finding = Finding::new(&catalogue::CERTIFICATE_DIFFERS, member.object(), message)
        .evidence(pairs.iter().flat_map(|(used, stored)| [dated(used), dated(stored)]));
    Some(
        finding.next(match case.model.layout {
            Layout::OpenShift => remedy::rollout(case),
            _ => "Check that this is the file that etcd's flags name, and that no proxy \
              answers on the port."
                .to_owned(),
        }),
    )
}
