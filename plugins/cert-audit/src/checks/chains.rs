//! Findings about signers, names and the order of a chain.

use triage_health::certificate::Flaw;
use triage_health::{Finding, Next, Severity};
use triage_plugin::Context;
use triage_text as text;

use super::finding::{Steps, finding_about};
use super::words::{self, described};
use super::{kubeadm_steps, links, steps};
use crate::catalogue::{
    CHAIN_INCOMPLETE, CHAIN_OUT_OF_ORDER, KUBECONFIG_OUTDATED, NAME_MISSING, SIGNER_NOT_TRUSTED,
};
use crate::evidence::objects::Operator;
use crate::model::Certificates;
use crate::model::chains::{self, Shortfall};
use crate::model::held::{CheckerKind, Held, Place, Purpose};
use crate::model::kubeadm::KUBECONFIGS;
use crate::model::renewer::{GRACE, Renewer};

pub fn findings(certificates: &Certificates, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut outdated: Vec<&Place> = Vec::new();
    for held in certificates.judged() {
        // If its own CA file refuses it too, the certificate is at fault.
        let kubeconfigs = chains::refusers(held, CheckerKind::Kubeconfig);
        if !kubeconfigs.is_empty() && chains::refusers(held, CheckerKind::Bundle).is_empty() {
            findings.push(outdated_kubeconfigs(held, &kubeconfigs));
            outdated.extend(kubeconfigs);
        }
        if !chains::is_of_a_stranger(held) {
            findings.extend(missing_names(held, certificates, context));
        }
        findings.extend(out_of_order(held, context));
        findings.extend(incomplete(held, certificates, context));
    }
    for (bundles, all) in by_refusers(certificates, &outdated, context) {
        findings.push(untrusted(&bundles, &all, certificates, context));
    }
    findings
}

/// The certificates that the same bundles refuse.
fn by_refusers<'a>(
    certificates: &'a Certificates,
    outdated: &[&Place],
    context: &Context,
) -> Vec<(Vec<&'a Place>, Vec<&'a Held>)> {
    let read_from = context.collected_from.unwrap_or(context.as_of);
    let mut groups: Vec<(Vec<&Place>, Vec<&Held>)> = Vec::new();
    for held in certificates.judged().filter(|held| !outdated.contains(&&held.place)) {
        // A new signer reaches its bundles within minutes, and a dump may have read those first.
        let is_new = held.not_before.is_some_and(|start| read_from.duration_since(start) < GRACE);
        let is_rotated = held.renewer.is_automatic() && held.callers.is_empty();
        let is_settling = is_rotated && is_new && !context.now().is_lower_bound;
        let bundles = chains::refusers(held, CheckerKind::Bundle);
        if bundles.is_empty() || is_settling {
            continue;
        }
        match groups.iter_mut().find(|(known, _)| *known == bundles) {
            Some((_, all)) => all.push(held),
            None => groups.push((bundles, vec![held])),
        }
    }
    groups
}

fn names(places: &[&Place], most: usize) -> String {
    text::some_of(&Vec::from_iter(places.iter().map(ToString::to_string)), most)
}

fn issued_by(held: &Held) -> Option<String> {
    Some(format!("{} was issued by {}", held.place, held.leaf()?.issuer_name))
}

fn untrusted(
    bundles: &[&Place],
    all: &[&Held],
    certificates: &Certificates,
    context: &Context,
) -> Finding {
    let worst = all.iter().copied().min_by_key(|held| words::weight(held)).unwrap_or(all[0]);
    let which = match all.len() {
        1 => described(worst),
        count => format!("{} and {} more", described(worst), count - 1),
    };
    let headline = format!("no CA in {} signed {which}", names(bundles, 1));
    let steps = match &worst.renewer {
        _ if !worst.callers.is_empty() => Steps::advice(format!(
            "Put the CA of {} in that caBundle. If an injector writes it, check that the injector runs.",
            worst.place
        )),
        Renewer::Kubeadm(_) | Renewer::Kubelet(_) => Steps::advice(
            "Compare the CA file with that of another control-plane node. If it differs, copy it back. \
             If it is right, issue these certificates again with kubeadm.",
        ),
        _ => steps::renew(&[worst], context.as_of, &context.commands),
    };
    let effect = format!("So {}.", words::stops(worst));
    let severity = all.iter().map(|held| links::severity(held, certificates)).max();
    let finding =
        finding_about(&SIGNER_NOT_TRUSTED, bundles[0].to_string(), headline, vec![effect], steps)
            .evidence(all.iter().filter_map(|held| issued_by(held)))
            .evidence(trusted_names(worst, bundles[0]))
            .at_most(severity.unwrap_or(Severity::Error));
    links::linked(finding, all, all)
}

fn trusted_names(held: &Held, bundle: &Place) -> Option<String> {
    let checker = held.checkers.iter().find(|checker| checker.place == *bundle)?;
    let names = Vec::from_iter(checker.roots.iter().map(|ca| &ca.common_name));
    let is_namesake = held.leaf().is_some_and(|leaf| names.contains(&&leaf.issuer_name));
    let remark = if is_namesake { ": the same name, with another key" } else { "" };
    Some(format!("{bundle} has {}{remark}", text::some_of(&names, 4)))
}

fn outdated_kubeconfigs(server: &Held, kubeconfigs: &[&Place]) -> Finding {
    let first = kubeconfigs[0];
    let whose = if *first == Place::OwnKubeconfig {
        "your kubeconfig".to_owned()
    } else {
        names(kubeconfigs, 2)
    };
    let headline = format!("the CA in {whose} did not sign {}", described(server));
    let why = "That kubeconfig is likely from before the CA was replaced, or from another cluster.";
    let finding = finding_about(
        &KUBECONFIG_OUTDATED,
        first.to_string(),
        headline,
        vec![why.to_owned()],
        new_kubeconfigs(server, kubeconfigs),
    );
    finding.evidence(issued_by(server)).evidence(trusted_names(server, first))
}

/// A renewal also writes the node's CA into the kubeconfig.
fn new_kubeconfigs(server: &Held, kubeconfigs: &[&Place]) -> Steps {
    let files = Vec::from_iter(kubeconfigs.iter().map(|place| place.short_name()));
    let is_kubeadms = |file: &String| KUBECONFIGS.iter().any(|(known, _)| known == file);
    let Renewer::Kubeadm(node) = &server.renewer else {
        return Steps::advice(
            "Get a new kubeconfig from the cluster. Do not turn off the TLS check.",
        );
    };
    if !files.iter().all(is_kubeadms) {
        return Steps::advice(
            "Make it again from the node's CA, or copy /etc/kubernetes/admin.conf.",
        );
    }
    let renewals = Vec::from_iter(files.iter().map(|file| format!("kubeadm certs renew {file}")));
    let mut all = vec![Next::template(renewals.join(" && "))];
    let mut pods = vec!["kube-controller-manager", "kube-scheduler"];
    pods.retain(|pod| files.iter().any(|file| pod.ends_with(file.trim_end_matches(".conf"))));
    if !pods.is_empty() {
        all.push(kubeadm_steps::restart(&pods));
    }
    Steps { note: Some(kubeadm_steps::where_to(node, false)), all }
}

fn missing_names(held: &Held, certificates: &Certificates, context: &Context) -> Option<Finding> {
    let (missing, leaf) = (chains::missing_names(held), held.leaf()?);
    if missing.is_empty() {
        return None;
    }
    let hosts = Vec::from_iter(missing.iter().map(ToString::to_string));
    let headline = format!("{} is not valid for {}", described(held), text::some_of(&hosts, 2));
    let mut sentences = vec!["So the clients that dial it by that name refuse it.".to_owned()];
    if let (Purpose::Ingress(_), Some((_, domain))) = (&held.purpose, hosts[0].split_once('.')) {
        sentences = vec![format!("It needs the name *.{domain}. So {}.", words::stops(held))];
    }
    let steps = match &held.renewer {
        Renewer::Kubeadm(node) if node.root.is_some() => {
            kubeadm_steps::add_names(node, leaf, &missing)
        }
        _ if matches!(held.place, Place::Served(_)) => Steps::advice(
            "Dial one of its names, or issue it again with this one. A plain renewal keeps the old names.",
        ),
        _ => steps::renew(&[held], context.as_of, &context.commands),
    };
    let mut diallers = Vec::from_iter(
        held.dialled.iter().filter(|own| missing.contains(&&own.host)).map(|own| &own.by),
    );
    diallers.dedup();
    let finding = finding_about(&NAME_MISSING, held.place.to_string(), headline, sentences, steps)
        .evidence([
            format!("it has {}", leaf.names()),
            format!("the name is from {}", names(&diallers, 5)),
        ])
        .at_most(links::severity(held, certificates));
    Some(links::linked(finding, &[held], &[held]))
}

fn out_of_order(held: &Held, context: &Context) -> Option<Finding> {
    let (fault, effect, severity) = match held.flaw? {
        Flaw::LeafNotFirst => (
            "comes after a CA",
            "So its key does not match, and no server can load it.",
            Severity::Error,
        ),
        Flaw::OutOfOrder => {
            ("has its CAs in the wrong order", "Some clients refuse it.", Severity::Warning)
        }
        Flaw::NoSigner => return None,
    };
    let headline = format!("{} {fault}", described(held));
    let order = "Put it first, and then each CA after the certificate that it signed.";
    let steps = fix_chain(held, order, context);
    let finding = finding_about(
        &CHAIN_OUT_OF_ORDER,
        held.place.to_string(),
        headline,
        vec![effect.to_owned()],
        steps,
    );
    let refused: &[&Held] = if severity == Severity::Error { &[held] } else { &[] };
    Some(links::linked(finding.at_most(severity), &[held], refused))
}

fn incomplete(held: &Held, certificates: &Certificates, context: &Context) -> Option<Finding> {
    let (shortfall, chain) = (chains::shortfall(held)?, held.chain.as_ref()?);
    let complaints = match held.purpose {
        Purpose::Ingress(_) | Purpose::Route(_) => {
            certificates.complaints_of(&Operator::OF_ROUTES, "signed by unknown authority")
        }
        _ => Vec::new(),
    };
    let is_sure = chains::outside_checker(held).is_some() || held.flaw == Some(Flaw::NoSigner);
    if complaints.is_empty() && !(is_sure && shortfall == Shortfall::NoSigner) {
        return None;
    }
    let (headline, fix) = match shortfall {
        Shortfall::NoRoot => (
            format!(
                "the chain of {} ends at {}, which the cluster does not trust",
                described(held),
                chain.rest.last().unwrap_or(&chain.leaf).issuer_name
            ),
            "Add that CA to the chain. If it is a private root, add it to the Proxy's trustedCA.",
        ),
        Shortfall::NoSigner => (
            format!(
                "the chain of {} is incomplete: it lacks the intermediate CA {}",
                described(held),
                chain.leaf.issuer_name
            ),
            "Add that CA after the certificate. If it is a private root, add it to the Proxy's trustedCA.",
        ),
    };
    let (effect, severity, refused): (_, _, &[&Held]) = if complaints.is_empty() {
        ("A client that lacks that CA refuses it.".to_owned(), Severity::Warning, &[])
    } else {
        (format!("So {}.", words::stops(held)), Severity::Error, &[held])
    };
    let steps = fix_chain(held, fix, context);
    let finding =
        finding_about(&CHAIN_INCOMPLETE, held.place.to_string(), headline, vec![effect], steps);
    Some(links::linked(finding.evidence(complaints).at_most(severity), &[held], refused))
}

fn fix_chain(held: &Held, fix: &str, context: &Context) -> Steps {
    let mut steps = Steps::advice(fix);
    if matches!(held.place, Place::Secret { .. }) {
        steps.all.extend(steps::replace(held, &context.commands).all);
    }
    steps
}
