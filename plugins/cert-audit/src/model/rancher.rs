//! k3s and RKE2: the files of a node, and what its certificate monitor reports.

use std::collections::BTreeMap;

use jiff::Timestamp;
use triage_health::certificate::{Certificate, Chain};
use triage_health::graph::kinds::Event;
use triage_text as text;

use super::held::{CheckerKind, Held, Place, Purpose};
use super::inventory::Inventory;
use super::renewer::{Flavor, RancherNode, Renewer};

const LEAF_WARNING: &str = "CertificateExpirationWarning";
const CA_WARNING: &str = "CACertificateExpirationWarning";
const ALL_WELL: &str = "CertificateExpirationOK";
pub const EVENT_REASONS: [&str; 3] = [LEAF_WARNING, CA_WARNING, ALL_WELL];

/// A certificate file, or the certificate in a kubeconfig.
pub struct File<'a> {
    pub path: &'a str,
    pub certificates: &'a [Certificate],
}

impl File<'_> {
    fn name(&self) -> &str {
        text::last_part(self.path)
    }

    fn flavor(&self) -> Option<Flavor> {
        let in_path = |flavor: &Flavor| self.path.contains(&format!("rancher/{}/", flavor.name()));
        let by_path = [Flavor::K3s, Flavor::Rke2].into_iter().find(in_path);
        Flavor::of_signer(&self.certificates[0].issuer_name).or(by_path)
    }

    /// The folder that stands for its node.
    fn root(&self) -> String {
        const OWN: [&str; 13] = [
            "var",
            "lib",
            "etc",
            "rancher",
            "k3s",
            "rke2",
            "server",
            "agent",
            "tls",
            "etcd",
            "cred",
            "kube-controller-manager",
            "kube-scheduler",
        ];
        let mut folders =
            Vec::from_iter(self.path.split('/').filter(|part| !matches!(*part, "" | ".")));
        folders.pop();
        while folders.pop_if(|last| OWN.contains(last)).is_some() {}
        folders.join("/")
    }

    /// `certificate rotate` leaves the old files in `tls-TIME`. The others are not the cluster's.
    fn is_unused(&self) -> bool {
        let is_other = |folder: &str| {
            matches!(folder, "temporary-certs" | "containerd" | "storage")
                || folder.starts_with("tls-")
        };
        self.path.split('/').any(is_other) || self.path.contains("/data/")
    }

    fn is_ca(&self) -> bool {
        self.certificates[0].is_ca
    }
}

/// Adds what is k3s' or RKE2's, and gives the paths of those files.
pub fn add_files<'a>(files: &[File<'a>], inventory: &mut Inventory) -> Vec<&'a str> {
    let mut by_root: BTreeMap<String, Vec<&File>> = BTreeMap::new();
    for file in files.iter().filter(|file| !file.is_unused()) {
        by_root.entry(file.root()).or_default().push(file);
    }
    let mut taken = Vec::new();
    for (root, mut files) in by_root {
        let Some(flavor) = files.iter().find_map(|file| file.flavor()) else { continue };
        let is_of_etcd = |file: &File| file.certificates[0].issuer_name.contains("-ca@");
        files.retain(|file| file.flavor().is_some() || is_of_etcd(file));
        let is_agent = files.iter().all(|file| file.path.split('/').any(|part| part == "agent"));
        let name = files.iter().find_map(|file| {
            file.certificates[0].common_name.strip_prefix("system:node:").map(str::to_owned)
        });
        let name = name.or((!root.is_empty()).then_some(root));
        let node = RancherNode { flavor, name, is_agent };
        for file in &files {
            inventory.add(held(file, &files, &node));
            taken.push(file.path);
        }
    }
    taken
}

fn held(file: &File, all: &[&File], node: &RancherNode) -> Held {
    let leaf = &file.certificates[0];
    let chain = Chain { leaf: leaf.clone(), rest: file.certificates[1..].to_vec() };
    let held = Held::new(Place::File(file.path.to_owned()), chain);
    if file.is_ca() {
        return held.used_for(Purpose::Authority).renewed_by(Renewer::RancherCa(node.flavor));
    }
    let held = held.used_for(purpose(file.path, node)).renewed_by(Renewer::Rancher(node.clone()));
    // A CA that was replaced has the same name, with another time after the `@`.
    let stem = |name: &str| name.split('@').next().map(str::to_owned);
    let is_signer = |ca: &&&File| {
        ca.is_ca()
            && ca.name().ends_with("-ca.crt")
            && stem(&ca.certificates[0].common_name) == stem(&leaf.issuer_name)
    };
    match all.iter().find(is_signer) {
        Some(ca) => {
            held.checked_by(Place::File(ca.path.to_owned()), ca.certificates, CheckerKind::Bundle)
        }
        None => held,
    }
}

fn purpose(path: &str, node: &RancherNode) -> Purpose {
    match text::last_part(path) {
        "serving-kube-apiserver.crt" => Purpose::ApiServing,
        "client-kube-apiserver.crt" => Purpose::ApiToKubelets,
        "client-auth-proxy.crt" => Purpose::ApiToAggregated,
        "client-controller.crt" => Purpose::ControllerManager,
        "client-scheduler.crt" => Purpose::Scheduler,
        "client-kubelet.crt" => Purpose::Kubelet(node.name.clone()),
        "client-admin.crt" | "k3s.yaml" | "rke2.yaml" => Purpose::Admin,
        "client.crt" => Purpose::ApiToEtcd,
        "server-client.crt" | "peer-server-client.crt" => Purpose::Etcd,
        _ => Purpose::Component,
    }
}

/// A node reports every 30 minutes, from 120 days before a certificate expires.
pub fn add_events(events: &[&Event], inventory: &mut Inventory) {
    for event in events {
        let is_replaced = |other: &&Event| {
            let is_about_it = other.reason == event.reason || other.reason == ALL_WELL;
            is_about_it && other.object() == event.object() && other.last_seen() > event.last_seen()
        };
        if events.iter().any(is_replaced) {
            continue;
        }
        let flavor = if event.message().contains("rke2") { Flavor::Rke2 } else { Flavor::K3s };
        let reported = Vec::from_iter(
            event.message().split('\n').flat_map(|line| line.split(", ")).filter_map(reported),
        );
        let is_of_server = |file: &str| text::has_any(file, &["api", "admin", "etcd", "scheduler"]);
        let is_agent = !reported.iter().any(|own| is_of_server(own.file));
        let node = RancherNode { flavor, name: Some(event.object().name), is_agent };
        for Reported { file, subject, not_after } in reported {
            let held = Held::dated(
                Place::Object(format!("{}/{file}", event.object())),
                subject,
                not_after,
            );
            inventory.add(if event.reason == CA_WARNING {
                held.used_for(Purpose::Authority).renewed_by(Renewer::RancherCa(flavor))
            } else {
                held.used_for(purpose(file, &node)).renewed_by(Renewer::Rancher(node.clone()))
            });
        }
    }
}

struct Reported<'a> {
    file: &'a str,
    subject: &'a str,
    not_after: Timestamp,
}

/// `FILE: certificate SUBJECT will expire within 120 days at TIME`, or `expired at TIME`.
fn reported(text: &str) -> Option<Reported<'_>> {
    let (before, rest) = text.rsplit_once(": certificate ")?;
    let (subject, rest) = rest.split_once(" will expire ").or(rest.split_once(" expired"))?;
    let not_after = rest.rsplit(' ').next()?.parse().ok()?;
    Some(Reported { file: before.rsplit(' ').next()?, subject, not_after })
}
