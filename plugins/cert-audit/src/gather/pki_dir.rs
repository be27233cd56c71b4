//! `--pki-dir`: the certificates and kubeconfigs of a node. No key file is opened.

use std::path::{Path, PathBuf};

use triage_client::folder::Search;
use triage_client::{Error, Gathered, Missing, Origin, is_kubeconfig, pem};

use crate::evidence::texts::has_kubeconfig_name;
use crate::model::kubeadm::ROTATED;
use crate::needs::{FILES, KUBECONFIGS};

const SEARCH: Search = Search {
    depth: 8,
    // These hold images, volumes and databases, with many certificates that are not the node's.
    not_entered: &["containerd", "data", "db", "pods", "storage"],
    is_wanted: |name| pem::has_extension(name) || has_kubeconfig_name(name),
};
const NODE_FOLDER: &str = "/etc/kubernetes";
const KUBELET_FOLDER: &str = "/var/lib/kubelet/pki";

/// The files that may be certificates or kubeconfigs.
pub fn list(given: &Path) -> Result<Vec<PathBuf>, Error> {
    given.metadata().map_err(|error| Error::file(given, error))?;
    let mut paths = SEARCH.files_in(given)?;
    if paths.is_empty() {
        return Err(Error::file(given, "it has no .crt or .pem file, and no kubeconfig"));
    }
    // kubeadm keeps its kubeconfigs one folder up.
    if let Some(above) = given.parent().filter(|_| given.ends_with("pki")) {
        let above = if above.as_os_str().is_empty() { Path::new(".") } else { above };
        let beside = Search { depth: 1, ..SEARCH }.files_in(above)?;
        let is_conf = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "conf");
        paths.extend(beside.into_iter().filter(is_conf));
    }
    // Otherwise the folder is a copy, and this machine's kubelet is another node's.
    if std::path::absolute(given).is_ok_and(|path| path.starts_with(NODE_FOLDER)) {
        paths.extend(Some(Path::new(KUBELET_FOLDER).join(ROTATED)).filter(|path| path.exists()));
    }
    Ok(paths)
}

/// A file that cannot be read fails the run, and the others are still judged.
pub fn supply(path: &Path, gathered: &mut Gathered) {
    let name = path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/");
    let text = match triage_client::read_text(path) {
        Ok(text) => text,
        Err(error) => return gathered.note_failed_read(&Missing::Unreadable(error.to_string())),
    };
    if has_kubeconfig_name(&name) {
        if is_kubeconfig(&text) {
            gathered.supply(&KUBECONFIGS, Origin::named(name), Ok(&text));
        }
    } else if name.ends_with(".crt") || pem::has_certificate(&text) {
        gathered.supply(&FILES, Origin::named(name), Ok(&text));
    }
}
