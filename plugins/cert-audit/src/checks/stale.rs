//! Findings about processes that still use a certificate which was renewed.

use triage_health::{Finding, Next, Severity};
use triage_plugin::Context;
use triage_text as text;

use super::finding::{Steps, finding_about};
use super::words::{self, described, on};
use super::{kubeadm_steps, links};
use crate::catalogue::OLD_CERT_IN_USE;
use crate::evidence::objects::INGRESS_NAMESPACE;
use crate::model::Certificates;
use crate::model::held::{Held, Purpose};
use crate::model::renewer::{GRACE, Renewer};
use crate::model::stale::{self, NotRestarted};

pub fn findings(certificates: &Certificates, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for old in certificates.judged() {
        let new = stale::replacement(old, &certificates.all);
        findings.extend(new.and_then(|new| still_served(old, new, context)));
    }
    let mut rest = Vec::from_iter(&certificates.not_restarted);
    while let Some(first) = rest.first().copied() {
        let of_one_node = Vec::from_iter(rest.extract_if(.., |own| own.renewer == first.renewer));
        findings.extend(not_restarted(&of_one_node, certificates));
    }
    findings
}

fn still_served(old: &Held, new: &Held, context: &Context) -> Option<Finding> {
    let has_expired = old.not_after < context.as_of;
    if !has_expired && !context.now().is_older(new.not_before, GRACE) {
        return None;
    }
    let end = words::expiry(old.not_after, context.as_of);
    let headline = format!(
        "{} was renewed, but {} still serves the old one, which {end}",
        described(new),
        old.place.to_string().trim_start_matches("served/")
    );
    let steps = match (&new.renewer, &new.purpose) {
        (Renewer::Kubeadm(node), _) => Steps {
            note: Some(kubeadm_steps::where_to(node, false)),
            all: vec![kubeadm_steps::restart(&["kube-apiserver"])],
        },
        (_, Purpose::Ingress(name)) => {
            let routers = format!("deployment/router-{name}");
            let restart =
                context.commands.client(["rollout", "restart", &routers, "-n", INGRESS_NAMESPACE]);
            Steps {
                note: Some("If a load balancer ends TLS, it has its own copy.".to_owned()),
                all: vec![Next::write(restart)],
            }
        }
        _ => Steps::advice("Restart the server at that address."),
    };
    let (lead, severity, refused): (_, _, &[&Held]) = if has_expired {
        ("So", Severity::Error, &[old])
    } else {
        ("Then", Severity::Warning, &[])
    };
    let effect = format!("{lead} {}.", words::stops(old));
    let finding =
        finding_about(&OLD_CERT_IN_USE, old.place.to_string(), headline, vec![effect], steps)
            .evidence([format!("{} {}", new.place, words::expiry(new.not_after, context.as_of))]);
    Some(links::linked(finding.at_most(severity), &[old], refused))
}

/// `all` are on one node.
fn not_restarted(all: &[&NotRestarted], certificates: &Certificates) -> Option<Finding> {
    let Renewer::Kubeadm(node) = &all[0].renewer else { return None };
    let mut components = Vec::from_iter(all.iter().map(|own| own.component));
    components.sort_unstable();
    let headline = format!(
        "the certificates of {}{} were renewed, but the old ones are in use until a restart",
        components.join(" and "),
        on(node.name.as_ref())
    );
    let refusal = certificates.refusal.filter(|own| all.iter().any(|pod| pod.renewed_at < own.at));
    let effect = match refusal {
        Some(_) => "The API server refuses expired client certificates, which are likely these.",
        None => "The API server refuses the old ones from the day that they expire.",
    };
    let steps = Steps {
        note: Some(kubeadm_steps::where_to(node, false)),
        all: vec![kubeadm_steps::restart(&components)],
    };
    let times = all.iter().map(|own| {
        let (started, renewed) = (text::time(own.running_since), text::time(own.renewed_at));
        format!(
            "{} has run since {started}, and {} is from {renewed}",
            own.component, own.kubeconfig
        )
    });
    let object = format!("node/{}", node.name.as_deref()?);
    let mut finding =
        finding_about(&OLD_CERT_IN_USE, object, headline, vec![effect.to_owned()], steps)
            .evidence(times)
            .evidence(refusal.map(|own| own.quote()));
    if refusal.is_none() {
        return Some(finding.at_most(Severity::Warning));
    }
    finding.links.effects.extend(components.iter().flat_map(|name| links::component(name)));
    Some(finding)
}
