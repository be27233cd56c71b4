//! `--pki-dir`: the certificate files of a node. Key files are never opened.

use std::path::{Path, PathBuf};

use triage_client::folder::Search;
use triage_client::{Error, Origin, pem};
use triage_text::redact;

/// Where etcd's files are, below a folder that also holds other programs' or older ones.
const ETCD_FOLDERS: [&str; 7] = [
    "etcd-certs",
    "static-pod-resources/etcd-certs",
    "etcd-member",
    "pki/etcd",
    "server/tls/etcd",
    "tls/etcd",
    "etcd",
];
/// A folder below these is this machine's own, and not a copy of another's.
const NODE_FOLDERS: [&str; 2] = ["/etc/kubernetes", "/var/lib/rancher"];
const SEARCH: Search = Search { depth: 4, not_entered: &[], is_wanted: is_certificate };

/// Each file's certificates. An origin is `OWNER=PATH` where the owner is known.
pub fn read_all(arguments: &[PathBuf]) -> Result<Vec<(Origin, String)>, Error> {
    let mut files = Vec::new();
    for argument in arguments {
        let (owner, given) = match argument.to_str().and_then(|text| text.split_once('=')) {
            Some((owner, folder)) if !argument.exists() => {
                (Some(owner.to_owned()), Path::new(folder))
            }
            _ => (this_host(argument), argument.as_path()),
        };
        let lead = owner.map(|owner| owner + "=").unwrap_or_default();
        for path in certificate_files(given)? {
            files.push((Origin::named(format!("{lead}{}", path.display())), read(&path)?));
        }
    }
    Ok(files)
}

fn this_host(folder: &Path) -> Option<String> {
    let folder = std::path::absolute(folder).ok()?;
    NODE_FOLDERS.iter().find(|own| folder.starts_with(own))?;
    Some(std::fs::read_to_string("/proc/sys/kernel/hostname").ok()?.trim().to_owned())
}

fn is_certificate(name: &str) -> bool {
    // As in `key-peer.pem` and `privkey1.pem`.
    let may_be_key = name.ends_with(".pem") && name.contains("key");
    pem::has_extension(name) && !may_be_key
}

fn certificate_files(given: &Path) -> Result<Vec<PathBuf>, Error> {
    let below = ETCD_FOLDERS.iter().map(|folder| given.join(folder)).find(|path| path.is_dir());
    let folder = below.as_deref().unwrap_or(given);
    let mut paths = SEARCH.files_in(folder)?;
    // kubeadm keeps the API server's client certificate one folder up.
    if std::path::absolute(folder).unwrap_or_default().ends_with("pki/etcd") {
        let client = folder.parent().map(|pki| pki.join("apiserver-etcd-client.crt"));
        paths.extend(client.filter(|path| path.is_file()));
    }
    if paths.is_empty() {
        return Err(Error::file(given, "it has no .crt or .pem file"));
    }
    Ok(paths)
}

/// The certificates of one file, and nothing else of it.
pub fn read(path: &Path) -> Result<String, Error> {
    let text = triage_client::read_text(path)?;
    triage_health::certificate::parse(&text).map_err(|cause| Error::file(path, cause))?;
    Ok(redact::certificates(&text))
}
