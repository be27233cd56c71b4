//! The files of kubeadm nodes. An input may have those of several nodes, and backups of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::Timestamp;
use triage_health::certificate::{Certificate, Chain};

use super::held::{CheckerKind, Held, Place, Purpose};
use super::inventory::{Inventory, last_to_expire};
use super::renewer::{KubeadmNode, Renewer};
use crate::evidence::kubeconfig::Login;

pub const ROTATED: &str = "kubelet-client-current.pem";
pub const KUBELET_CONF: &str = "kubelet.conf";
const CA: &str = "ca.crt";
const ETCD_CA: &str = "etcd/ca.crt";
const FRONT_PROXY_CA: &str = "front-proxy-ca.crt";
const SERVING: &str = "apiserver.crt";

/// Each certificate below `pki/`: its file, its signer's file, and what it is for.
const LEAVES: [(&str, &str, Purpose); 7] = [
    (SERVING, CA, Purpose::ApiServing),
    ("apiserver-kubelet-client.crt", CA, Purpose::ApiToKubelets),
    ("front-proxy-client.crt", FRONT_PROXY_CA, Purpose::ApiToAggregated),
    ("apiserver-etcd-client.crt", ETCD_CA, Purpose::ApiToEtcd),
    ("etcd/server.crt", ETCD_CA, Purpose::Etcd),
    ("etcd/peer.crt", ETCD_CA, Purpose::Etcd),
    ("etcd/healthcheck-client.crt", ETCD_CA, Purpose::Etcd),
];
/// The kubeconfigs that `kubeadm certs renew` knows.
pub const KUBECONFIGS: [(&str, Purpose); 4] = [
    ("controller-manager.conf", Purpose::ControllerManager),
    ("scheduler.conf", Purpose::Scheduler),
    ("admin.conf", Purpose::Admin),
    ("super-admin.conf", Purpose::Admin),
];

/// The files of one node, or of one backup, by kubeadm's names for them.
#[derive(Default)]
pub struct Folder<'a> {
    certificates: BTreeMap<String, (&'a str, &'a [Certificate])>,
    kubeconfigs: BTreeMap<String, (&'a str, Login)>,
}

/// By the folder that stands for the node's `/`.
#[derive(Default)]
pub struct Folders<'a>(BTreeMap<String, Folder<'a>>);

impl<'a> Folders<'a> {
    pub fn offer_certificate(&mut self, path: &'a str, certificates: &'a [Certificate]) {
        let (root, mut name) = locate(path);
        // The folder `etcd` itself may have been given.
        let is_of_etcd = certificates[0].issuer_name == "etcd-ca" && !name.starts_with("apiserver");
        if is_of_etcd && !name.starts_with("etcd/") {
            name = format!("etcd/{name}");
        }
        let is_known = [CA, ETCD_CA, FRONT_PROXY_CA, ROTATED].contains(&&*name);
        if is_known || LEAVES.iter().any(|(file, ..)| *file == name) {
            self.0
                .entry(root)
                .or_default()
                .certificates
                .entry(name)
                .or_insert((path, certificates));
        }
    }

    pub fn offer_kubeconfig(&mut self, path: &'a str, login: &Login) {
        let (root, name) = locate(path);
        if name == KUBELET_CONF || KUBECONFIGS.iter().any(|(file, _)| *file == name) {
            self.0.entry(root).or_default().kubeconfigs.insert(name, (path, login.clone()));
        }
    }

    /// Adds what is kubeadm's, and gives the paths of those files.
    pub fn add_to(mut self, inventory: &mut Inventory) -> Vec<&'a str> {
        self.0.retain(|_, folder| folder.is_of_kubeadm());
        let mut taken = Vec::new();
        for (root, folder) in &self.0 {
            let is_backup = self.0.iter().any(|other| folder.is_backup_of(root, other));
            if !is_backup {
                inventory.is_kubeadm = true;
                folder.add_to(root, inventory);
                taken.extend(folder.certificates.values().map(|(path, _)| *path));
                taken.extend(folder.kubeconfigs.values().map(|(path, _)| *path));
            }
        }
        taken
    }
}

/// The folder that stands for the node's `/`, and kubeadm's name for the file.
fn locate(path: &str) -> (String, String) {
    let mut folders = Vec::from_iter(path.split('/').filter(|part| !matches!(*part, "" | ".")));
    let mut name = folders.pop().unwrap_or_default().to_owned();
    let mut leave = |names: &[&str]| folders.pop_if(|last| names.contains(last)).is_some();
    if leave(&["etcd"]) {
        name = format!("etcd/{name}");
    }
    // Kubespray's is `ssl`.
    leave(&["pki", "ssl"]);
    if leave(&["kubelet"]) {
        leave(&["lib"]);
        leave(&["var"]);
    } else if leave(&["kubernetes"]) {
        leave(&["etc"]);
    }
    (folders.iter().map(|folder| format!("{folder}/")).collect(), name)
}

impl Folder<'_> {
    /// Anyone may name a file `ca.crt` or `server.crt`.
    fn is_of_kubeadm(&self) -> bool {
        let is_telling = |(name, (_, chain)): (&String, &(&str, &[Certificate]))| {
            let is_usual_name = name == CA || name == ROTATED || name.starts_with("etcd/");
            !is_usual_name || matches!(&*chain[0].issuer_name, "kubernetes" | "etcd-ca")
        };
        !self.kubeconfigs.is_empty() || self.certificates.iter().any(is_telling)
    }

    fn leaf(&self, name: &str) -> Option<&Certificate> {
        self.certificates.get(name).map(|(_, chain)| &chain[0])
    }

    fn node_name(&self) -> Option<String> {
        let login = self.kubeconfigs.get(KUBELET_CONF).map(|(_, login)| login);
        let embedded = login.and_then(|login| login.client.as_ref()).map(|chain| &chain.leaf);
        let kubelet = embedded.or(self.leaf(ROTATED)).map(|leaf| &leaf.common_name);
        let user = kubelet.or(login.map(|login| &login.user));
        if let Some(name) = user.and_then(|user| user.strip_prefix("system:node:")) {
            return Some(name.to_owned());
        }
        self.leaf("etcd/peer.crt").map(|peer| peer.common_name.clone())
    }

    fn last_expiry(&self) -> Option<Timestamp> {
        LEAVES.iter().filter_map(|(name, ..)| self.leaf(name)).map(|leaf| leaf.not_after).max()
    }

    /// People copy the folder before a renewal, and leave the copy beside it or inside it.
    fn is_backup_of(&self, root: &str, (other_root, other): (&String, &Self)) -> bool {
        if root == other_root || other.leaf(SERVING).is_none() {
            return false;
        }
        let is_inside = root.starts_with(other_root.as_str());
        let is_same_node = match (self.node_name(), other.node_name()) {
            (Some(own), Some(others)) => own == others,
            _ => match (self.leaf(SERVING), other.leaf(SERVING)) {
                (Some(own), Some(others)) => others.is_renewal_of(own) || own == others,
                _ => is_inside,
            },
        };
        let is_around = other_root.starts_with(root);
        is_same_node && !is_around && (is_inside || self.last_expiry() < other.last_expiry())
    }

    fn node(&self, root: &str) -> KubeadmNode {
        let has = |file: &str| self.has(file);
        let has_control_plane = LEAVES.iter().any(|(file, ..)| has(file))
            || KUBECONFIGS.iter().any(|(file, _)| has(file));
        let kubelet = self.kubeconfigs.get(KUBELET_CONF).map(|(_, login)| login);
        KubeadmNode {
            root: Some(root.to_owned()),
            name: self.node_name(),
            // kubeadm puts it after the address of the Service `kubernetes`.
            address: self.leaf(SERVING).and_then(|leaf| leaf.ip_addresses.get(1).copied()),
            is_worker: !has_control_plane,
            has_external_etcd: has(SERVING)
                && has(CA)
                && !has("etcd/server.crt")
                && !has("etcd/peer.crt"),
            kubelet_user: kubelet.map(|login| login.user.clone()),
            kubelet_server: kubelet.map(|login| login.server.clone()),
            rotated_until: self.leaf(ROTATED).map(|leaf| leaf.not_after),
        }
    }

    fn add_to(&self, root: &str, inventory: &mut Inventory) {
        let node = Rc::new(self.node(root));
        let owner = node.name.as_ref().map(|name| format!("{name}'s ")).unwrap_or_default();
        self.absent(&node).for_each(|name| inventory.lack(file(&format!("{owner}{name}"))));
        for name in [CA, FRONT_PROXY_CA, ETCD_CA] {
            let Some((path, bundle)) = self.certificates.get(name) else { continue };
            let Some(ca) = last_to_expire(bundle) else { continue };
            let held = Held::alone(file(path), ca).used_for(Purpose::Authority);
            inventory.add(held.renewed_by(Renewer::KubeadmCa));
        }
        for (name, ca, purpose) in LEAVES {
            let Some(mut held) = self.held(name) else { continue };
            held = self.checked_by(ca, held.used_for(purpose));
            if name == SERVING {
                held = self.with_kubeconfigs(held);
            }
            inventory.add(held.renewed_by(Renewer::Kubeadm(node.clone())));
        }
        let kubelet = Purpose::Kubelet(node.name.clone());
        for (name, purpose) in KUBECONFIGS.into_iter().chain([(KUBELET_CONF, kubelet.clone())]) {
            let Some((path, login)) = self.kubeconfigs.get(name) else { continue };
            let Some(chain) = login.client.clone() else { continue };
            let held = Held::new(file(path), chain).used_for(purpose);
            inventory.add(self.checked_by(CA, held).renewed_by(Renewer::Kubeadm(node.clone())));
        }
        if let Some(held) = self.held(ROTATED) {
            let held = self.checked_by(CA, held.used_for(kubelet));
            inventory.add(held.renewed_by(Renewer::Kubelet(node)));
        } else if let Some((_, Login { client_file: Some(path), .. })) =
            self.kubeconfigs.get(KUBELET_CONF)
        {
            inventory.lack(file(path));
        }
    }

    fn has(&self, file: &str) -> bool {
        self.certificates.contains_key(file) || self.kubeconfigs.contains_key(file)
    }

    /// The files that every such node has, and that were not copied.
    fn absent(&self, node: &KubeadmNode) -> impl Iterator<Item = &'static str> {
        let mut usual = vec![KUBELET_CONF];
        if !node.is_worker {
            usual.extend([CA, FRONT_PROXY_CA, ETCD_CA]);
            usual.extend(LEAVES.map(|(name, ..)| name));
            usual.extend(KUBECONFIGS.map(|(name, _)| name));
        }
        usual.retain(|name| {
            *name != "super-admin.conf" && !(node.has_external_etcd && name.starts_with("etcd/"))
        });
        usual.into_iter().filter(|name| !self.has(name))
    }

    fn held(&self, name: &str) -> Option<Held> {
        let (path, certificates) = self.certificates.get(name)?;
        Some(Held::new(file(path), Chain::new(certificates.to_vec())?))
    }

    fn checked_by(&self, ca: &str, held: Held) -> Held {
        match self.certificates.get(ca) {
            Some((path, roots)) => held.checked_by(file(path), roots, CheckerKind::Bundle),
            None => held,
        }
    }

    /// Each kubeconfig of the node checks the API server's signer and its name.
    fn with_kubeconfigs(&self, mut serving: Held) -> Held {
        for (path, login) in self.kubeconfigs.values() {
            serving = serving
                .checked_by(file(path), &login.authorities, CheckerKind::Kubeconfig)
                .dialled_at(login.host.clone(), file(path));
        }
        serving
    }
}

fn file(path: &str) -> Place {
    Place::File(path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_a_node_have_one_root_from_wherever_they_were_copied() {
        for (path, root, name) in [
            ("/etc/kubernetes/pki/etcd/ca.crt", "", "etcd/ca.crt"),
            ("/var/lib/kubelet/pki/a.pem", "", "a.pem"),
            ("cp-1/kubernetes/admin.conf", "cp-1/", "admin.conf"),
            ("./cp-1/pki/ca.crt", "cp-1/", "ca.crt"),
            ("etc/kubernetes/pki.old/ca.crt", "etc/kubernetes/pki.old/", "ca.crt"),
        ] {
            assert_eq!(locate(path), (root.to_owned(), name.to_owned()));
        }
    }
}
