//! Certificate files and kubeconfigs: those of a distribution, and then the rest.

use triage_health::certificate::{Certificate, Chain};

use super::held::{CheckerKind, Held, Place, Purpose};
use super::inventory::{Inventory, last_to_expire};
use super::renewer::{API_OPERATOR, Renewer};
use super::{kubeadm, rancher, secrets};
use crate::evidence::kubeconfig::{Kubeconfig, Login};
use crate::evidence::{File, Texts};

/// `are_all_meant`: the input is only these files, so one of no known use is judged too.
pub fn add(texts: &Texts, are_all_meant: bool, inventory: &mut Inventory) {
    let logins = Vec::from_iter(texts.kubeconfigs.iter().map(|file| (file, file.content.login())));
    let taken = add_distributions(texts, &logins, inventory);
    let are_all_meant = are_all_meant && !inventory.all.iter().any(|held| held.is_judged);
    for file in texts.certificate_files.iter().filter(|file| !taken.contains(&&*file.path)) {
        let is_judged = file.is_named || (are_all_meant && !is_of_openshift_node(&file.path));
        add_other(&file.path, &file.content, is_judged, inventory);
    }
    for (file, login) in logins.iter().filter(|(file, _)| !taken.contains(&&*file.path)) {
        add_login(&file.path, login, file.is_named || are_all_meant, inventory);
    }
}

/// Gives the paths of the files that a distribution took.
fn add_distributions<'a>(
    texts: &'a Texts,
    logins: &'a [(&'a File<Kubeconfig>, Login)],
    inventory: &mut Inventory,
) -> Vec<&'a str> {
    let mut candidates = Vec::new();
    for file in &texts.certificate_files {
        candidates.push(rancher::File { path: &file.path, certificates: &file.content });
    }
    for (file, login) in logins {
        if let Some(chain) = &login.client
            && (file.path.ends_with("k3s.yaml") || file.path.ends_with("rke2.yaml"))
        {
            let certificates = std::slice::from_ref(&chain.leaf);
            candidates.push(rancher::File { path: &file.path, certificates });
        }
    }
    let mut taken = rancher::add_files(&candidates, inventory);

    let mut folders = kubeadm::Folders::default();
    for file in texts.certificate_files.iter().filter(|file| !taken.contains(&&*file.path)) {
        folders.offer_certificate(&file.path, &file.content);
    }
    for (file, login) in logins {
        folders.offer_kubeconfig(&file.path, login);
    }
    taken.extend(folders.add_to(inventory));

    for file in &texts.certificate_files {
        if let Some(held) = of_openshift_node(&file.path, &file.content) {
            inventory.add(held);
            taken.push(&file.path);
        }
    }
    taken
}

/// Such a node keeps past revisions, and the certificates of members that have left.
fn is_of_openshift_node(path: &str) -> bool {
    triage_text::has_any(path, &["static-pod-resources/", "etcd-certs/", "etcd-all-certs/"])
}

/// `COMPONENT-certs/secrets/NAME/tls.crt` is the copy that a static pod uses.
fn of_openshift_node(path: &str, certificates: &[Certificate]) -> Option<Held> {
    let name = triage_text::between(path, "-certs/secrets/", "/tls.crt")?;
    let (purpose, _) = secrets::of_the_control_plane(name)?;
    let held = Held::new(Place::File(path.to_owned()), Chain::new(certificates.to_vec())?);
    Some(held.used_for(purpose).renewed_by(Renewer::Operator(API_OPERATOR)))
}

fn add_other(path: &str, certificates: &[Certificate], is_judged: bool, inventory: &mut Inventory) {
    let place = Place::File(path.to_owned());
    if is_bundle(certificates) {
        let last = last_to_expire(certificates);
        for ca in certificates {
            inventory.add(Held::alone(place.clone(), ca).judged_if(is_judged && last == Some(ca)));
        }
    } else if let Some(chain) = Chain::new(certificates.to_vec()) {
        inventory.add_with_signer(Held::handmade(place, chain).judged_if(is_judged));
    }
}

/// Otherwise it is a chain, which may be in the wrong order.
fn is_bundle(certificates: &[Certificate]) -> bool {
    let signs_another = |ca: &Certificate| {
        certificates.iter().any(|own| own != ca && own.is_signed_by(ca) != Some(false))
    };
    let leaves = certificates.iter().filter(|own| !own.is_ca).count();
    certificates[0].is_ca
        && (leaves != 1 || !certificates.iter().filter(|own| own.is_ca).all(signs_another))
}

/// A user's kubeconfig. If it dials an API server whose certificate is known, it is of this cluster.
fn add_login(path: &str, login: &Login, is_meant: bool, inventory: &mut Inventory) {
    let place = Place::File(path.to_owned());
    let is_its_server = |held: &&Held| {
        let is_dialled = held.dialled.iter().any(|own| Some(&own.host) == login.host.as_ref());
        held.purpose == Purpose::ApiServing && is_dialled
    };
    let server = inventory.all.iter().find(is_its_server);
    let server = server.and_then(|held| Some(Held::new(held.place.clone(), held.chain.clone()?)));
    let is_judged = is_meant || server.is_some();
    if let Some(server) = server {
        inventory.add(server.checked_by(
            place.clone(),
            &login.authorities,
            CheckerKind::Kubeconfig,
        ));
    }
    if let Some(chain) = login.client.clone() {
        let held = Held::new(place.clone(), chain).used_for(Purpose::Login);
        inventory.add(held.renewed_by(Renewer::Person).judged_if(is_judged));
    } else if let Some(file) = login.client_file.clone().filter(|_| is_meant) {
        inventory.lack(Place::File(file));
    }
    if let Some(ca) = last_to_expire(&login.authorities) {
        inventory.add(inventory.authority(place, ca).judged_if(is_meant));
    }
}
