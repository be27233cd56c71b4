//! Findings about dates. Certificates that the same steps renew are one finding.

use jiff::Timestamp;
use triage_health::{Code, Finding, Next, Severity, Subject};
use triage_plugin::Context;
use triage_text as text;

use super::finding::{Steps, finding_about};
use super::words::{self, described, expiry, on};
use super::{links, steps};
use crate::catalogue::{
    CERT_EXPIRED, CERT_EXPIRING, CERT_NOT_YET_VALID, OTHER_CERTS_EXPIRE, ROTATION_OVERDUE,
};
use crate::model::dates::{Calendar, State};
use crate::model::held::{Held, Place};
use crate::model::renewer::Renewer;
use crate::model::{Certificates, chains, stale};

pub fn findings(certificates: &Certificates, context: &Context) -> Vec<Finding> {
    let calendar = certificates.calendar(context);
    let mut early = Vec::new();
    let mut groups: Vec<Vec<&Held>> = Vec::new();
    for held in certificates.judged() {
        let has_own_finding =
            stale::replacement(held, &certificates.all).is_some() || chains::is_of_a_stranger(held);
        match calendar.state(held) {
            _ if has_own_finding => {}
            State::Fine => {}
            State::NotYetValid => early.push(held),
            State::Expired | State::Overdue | State::Expiring => {
                let key = group_of(held, calendar);
                let is_own = |group: &&mut Vec<&Held>| group_of(group[0], calendar) == key;
                match key.as_ref().and_then(|_| groups.iter_mut().find(is_own)) {
                    Some(group) => group.push(held),
                    None => groups.push(vec![held]),
                }
            }
        }
    }
    // A CA comes before what it signed: renewing those does not help.
    groups.sort_by_key(|group| {
        !matches!(group[0].renewer, Renewer::KubeadmCa | Renewer::RancherCa(_))
    });
    let mut findings = Vec::from_iter(not_yet_valid(&early, context));
    findings.extend(groups.iter().map(|group| late(group, certificates, context)));
    findings.extend(others(certificates, context));
    findings
}

/// `None` for one that is renewed alone.
fn group_of(held: &Held, calendar: Calendar) -> Option<Renewer> {
    match &held.renewer {
        // A kubelet cannot rotate a certificate that has expired.
        Renewer::Kubelet(node) if calendar.state(held) == State::Expired => {
            Some(Renewer::Kubeadm(node.clone()))
        }
        Renewer::Operator(_)
        | Renewer::Kubeadm(_)
        | Renewer::KubeadmCa
        | Renewer::Rancher(_)
        | Renewer::RancherCa(_) => Some(held.renewer.clone()),
        _ => None,
    }
}

/// The group is sorted by expiry.
fn late(group: &[&Held], certificates: &Certificates, context: &Context) -> Finding {
    let now = context.as_of;
    let expired = Vec::from_iter(group.iter().copied().filter(|held| held.not_after < now));
    let told = if expired.is_empty() { group } else { &expired };
    let renewer = group_of(group[0], certificates.calendar(context));
    let renewer = renewer.as_ref().unwrap_or(&group[0].renewer);
    let (code, headline): (&Code, _) = if renewer.is_automatic() {
        (&ROTATION_OVERDUE, overdue_headline(renewer, group, &expired, now))
    } else if expired.is_empty() {
        (&CERT_EXPIRING, headline(renewer, told, now))
    } else {
        (&CERT_EXPIRED, headline(renewer, told, now))
    };

    let worst = told.iter().copied().min_by_key(|held| words::weight(held)).unwrap_or(group[0]);
    let lead = if expired.is_empty() { "Then" } else { "So" };
    let mut sentences = vec![format!("{lead} {}.", words::stops(worst))];
    sentences.extend(remark(renewer, group));
    let steps = steps::renew(group, now, &context.commands);
    let severity = expired.iter().map(|held| links::severity(held, certificates)).max();
    let finding = finding_about(code, object(renewer, group), headline, sentences, steps)
        .evidence(evidence(renewer, group, certificates, now))
        .at_most(severity.unwrap_or(Severity::Warning));
    let mut finding = links::linked(finding, group, &expired);
    if let Renewer::Operator(name) = renewer {
        let (namespace, deployment) = steps::deployment_of(name);
        let operator = Subject::Object(format!("deployment/{namespace}/{deployment}"));
        finding.links.may_follow.get_or_insert(operator);
    }
    finding
}

fn object(renewer: &Renewer, group: &[&Held]) -> String {
    let node = match renewer {
        Renewer::Operator(name) => return format!("clusteroperator/{name}"),
        Renewer::Kubeadm(node) => node.name.as_ref(),
        Renewer::Rancher(node) => node.name.as_ref(),
        _ => None,
    };
    node.map_or(group[0].place.to_string(), |name| format!("node/{name}"))
}

fn headline(renewer: &Renewer, all: &[&Held], now: Timestamp) -> String {
    let (first, count) = (all[0], all.len());
    if count == 1 {
        return format!("{} {}", described(first), expiry(first.not_after, now));
    }
    let whose = match renewer {
        Renewer::Kubeadm(node) if node.is_worker => {
            format!("certificates of the kubelet{}", on(node.name.as_ref()))
        }
        Renewer::Kubeadm(node) => {
            format!("certificates of the kubeadm control plane{}", on(node.name.as_ref()))
        }
        Renewer::Rancher(node) => {
            format!("certificates of {}{}", node.flavor.name(), on(node.name.as_ref()))
        }
        _ => "CAs of the control plane".to_owned(),
    };
    let at = text::time(first.not_after);
    if first.not_after < now {
        return format!("{count} {whose} have expired, the first at {at}");
    }
    let left = text::duration(first.not_after.duration_since(now));
    format!("{count} {whose} expire soon, the first in {left}, at {at}")
}

fn overdue_headline(renewer: &Renewer, all: &[&Held], expired: &[&Held], now: Timestamp) -> String {
    let (owner, first) = (words::renewed_by(renewer), all[0]);
    let end = expiry(first.not_after, now);
    match (all.len(), expired.len()) {
        (1, _) => format!("{owner} has not rotated {}, which {end}", described(first)),
        (count, 0 | 1) => {
            format!("{owner} has not rotated {count} certificates, and the first {end}")
        }
        (count, expired) => {
            let at = text::time(first.not_after);
            let share = if count == expired { "all".to_owned() } else { expired.to_string() };
            format!(
                "{owner} has not rotated {count} certificates, and {share} have expired, the first at {at}"
            )
        }
    }
}

fn remark(renewer: &Renewer, group: &[&Held]) -> Option<String> {
    let remark = match renewer {
        Renewer::Kubeadm(node) if node.root.is_none() => {
            "Its names are those that kubeadm gives. kubeadm issues a node's certificates together, \
             so the others likely end with it."
        }
        Renewer::Unknown if matches!(group[0].place, Place::Served(_) | Place::Object(_)) => {
            "Nothing shows who renews it."
        }
        Renewer::RouterCa => "The ingress operator made it, and never renews it.",
        _ => return None,
    };
    Some(remark.to_owned())
}

fn evidence(
    renewer: &Renewer,
    group: &[&Held],
    certificates: &Certificates,
    now: Timestamp,
) -> Vec<String> {
    let mut lines = Vec::new();
    if let Renewer::Operator(name) = renewer {
        lines.extend(certificates.complaints_of(&[name], "CertRotation"));
    }
    for held in group {
        if let Some(stated) = held.other_expiry {
            let (place, stated) = (&held.place, text::time(stated));
            lines.push(format!("{place}: its operator goes by the annotation certificate-not-after, which says {stated}"));
        }
    }
    if let [only] = group {
        lines.extend(
            only.leaf().map(|leaf| format!("{}, issued by {}", only.subject, leaf.issuer_name)),
        );
        lines.extend(only.due.map(|due| format!("it was due by {}", text::time(due))));
        return lines;
    }
    // Those that were issued together are one line.
    for same in group.chunk_by(|a, b| b.not_after.duration_since(a.not_after).as_mins() < 5) {
        let names = Vec::from_iter(same.iter().map(|held| short_place(held)));
        lines.push(format!("{}: {}", expiry(same[0].not_after, now), names.join(", ")));
    }
    lines
}

fn short_place(held: &Held) -> String {
    match &held.place {
        Place::File(path) if path.contains("etcd/") => format!("etcd/{}", held.place.short_name()),
        Place::Object(_) if held.due.is_some() => {
            format!("{} in {}", held.subject, held.place.short_name())
        }
        place => place.short_name(),
    }
}

fn not_yet_valid(all: &[&Held], context: &Context) -> Option<Finding> {
    let last = all.iter().max_by_key(|held| held.not_before)?;
    let start = last.not_before?;
    let (ahead, from) = (text::duration(start.duration_since(context.as_of)), text::time(start));
    let headline = match all.len() {
        1 => format!("{} is not valid before {from}", described(last)),
        count => format!("{count} certificates are not valid yet, the last before {from}"),
    };
    let why = format!(
        "That is {ahead} from now. The clock that checks it is behind, or its issuer's was ahead."
    );
    let steps = Steps::advice("Compare `date -u` on this machine, the nodes and the issuer.");
    let finding =
        finding_about(&CERT_NOT_YET_VALID, last.place.to_string(), headline, vec![why], steps);
    let places = Vec::from_iter(all.iter().map(|held| held.place.to_string()));
    Some(links::linked(finding.evidence([text::some_of(&places, 5)]), all, all))
}

fn others(certificates: &Certificates, context: &Context) -> Option<Finding> {
    let calendar = certificates.calendar(context);
    let mut ending = Vec::from_iter(certificates.all.iter().filter(|held| !held.is_judged));
    ending.retain(|held| !matches!(calendar.state(held), State::Fine | State::NotYetValid));
    if ending.is_empty() {
        return None;
    }
    let expired = ending.iter().filter(|held| held.not_after < context.as_of).count();
    let states = [("expired", expired), ("expiring soon", ending.len() - expired)];
    let states = states.iter().filter(|(_, count)| *count > 0);
    let states = Vec::from_iter(states.map(|(state, count)| format!("{count} {state}")));
    let message = format!("Certificates of no known use: {}.", states.join(", "));
    let places = Vec::from_iter(ending.iter().rev().map(|held| held.place.to_string()));
    let has_secrets = ending.iter().any(|held| matches!(held.place, Place::Secret { .. }));
    let flags: &[&str] = if has_secrets { &["-A"] } else { &["-o", "wide"] };
    let finding = Finding::new(&OTHER_CERTS_EXPIRE, "certificates", message)
        .evidence([text::some_of(&places, 3)])
        .suggest(Next::command(context.commands.again(flags)));
    Some(finding)
}
