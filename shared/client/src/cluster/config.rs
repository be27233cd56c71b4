//! Flags and kubeconfig files, resolved by kubectl's rules where kube's differ.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kube::config::{AuthInfo, Cluster, Kubeconfig, KubeconfigError};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::ConnectionFlags;
use super::server::Server;
use super::tls::Trust;

/// The server and the user that the flags choose.
pub(super) struct Resolved {
    pub server: Server,
    pub user: AuthInfo,
    /// The kubeconfig's name for the user.
    pub user_name: Option<String>,
}

/// It reads files.
pub(super) fn resolve(flags: &ConnectionFlags) -> Result<Resolved, String> {
    let (mut cluster, mut user, user_name) = select(&*load(flags)?, flags)?;
    override_cluster(&mut cluster, flags);
    let server = match &cluster.server {
        Some(url) => Server::of(url, &cluster)?,
        None => {
            let pod = kube::Config::incluster().map_err(|_| NO_CLUSTER.to_owned())?;
            user = pod.auth_info;
            let trust = pod.root_cert_file.map_or(Trust::System, Trust::File);
            Server::direct(&pod.cluster_url.to_string(), trust)?
        }
    };
    override_user(&mut user, flags)?;
    if let Some(exec) = user.exec.as_mut().filter(|exec| exec.provide_cluster_info) {
        exec.cluster =
            Some((&cluster).try_into().map_err(|error: KubeconfigError| error.to_string())?);
    }
    if server.is_plain() {
        // kubectl sends no credentials in the clear.
        (user.token, user.token_file, user.username, user.password) = (None, None, None, None);
        (user.client_certificate, user.client_certificate_data) = (None, None);
        (user.exec, user.auth_provider) = (None, None);
    }
    Ok(Resolved { server, user, user_name })
}

const NO_CLUSTER: &str =
    "no cluster is configured: log in, set KUBECONFIG or --kubeconfig, or read a dump with -f";

/// For completion: the names of the `context`s, `cluster`s or `user`s.
pub fn kubeconfig_names(flags: &ConnectionFlags, of: &str) -> Vec<String> {
    let kubeconfig = Arc::unwrap_or_clone(load(flags).unwrap_or_default());
    match of {
        "context" => kubeconfig.contexts.into_iter().map(|named| named.name).collect(),
        "cluster" => kubeconfig.clusters.into_iter().map(|named| named.name).collect(),
        _ => kubeconfig.auth_infos.into_iter().map(|named| named.name).collect(),
    }
}

/// The files, merged. Of two entries with one name, the first counts.
pub(super) fn load(flags: &ConnectionFlags) -> Result<Arc<Kubeconfig>, String> {
    let mut files = files(flags)?.into_iter();
    let first = files.next().map(|(_, file)| file).unwrap_or_default();
    files.try_fold(first, |earlier, (path, file)| {
        let merged = Arc::unwrap_or_clone(earlier).merge(Arc::unwrap_or_clone(file));
        merged.map(Arc::new).map_err(|error| format!("{}: {error}", path.display()))
    })
}

/// Each file is read once, however many contexts are used. A pipe can be read only once.
pub(super) fn files(flags: &ConnectionFlags) -> Result<Vec<(PathBuf, Arc<Kubeconfig>)>, String> {
    static PARSED: Mutex<BTreeMap<PathBuf, Arc<Kubeconfig>>> = Mutex::new(BTreeMap::new());
    let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut files = Vec::new();
    for path in paths(flags) {
        if !parsed.contains_key(&path) {
            parsed.insert(path.clone(), Arc::new(read(&path)?));
        }
        files.push((path.clone(), parsed[&path].clone()));
    }
    Ok(files)
}

fn paths(flags: &ConnectionFlags) -> Vec<PathBuf> {
    if let Some(path) = &flags.kubeconfig {
        return vec![path.clone()];
    }
    let mut paths: Vec<PathBuf> = match std::env::var_os("KUBECONFIG")
        .filter(|list| !list.is_empty())
    {
        Some(list) => std::env::split_paths(&list).collect(),
        None => std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect(),
    };
    paths.retain(|path| path.exists());
    paths
}

fn read(path: &Path) -> Result<Kubeconfig, String> {
    let text = crate::read_text(path).map_err(|error| error.to_string())?;
    let invalid = |cause| format!("{}: not a valid kubeconfig{cause}", path.display());
    let mut kubeconfig = decode(&text).map_err(invalid)?;
    tidy(&mut kubeconfig, path.parent().unwrap_or(Path::new("")));
    Ok(kubeconfig)
}

/// kube's own parser refuses a repeated key and a context with no cluster, and kubectl does not.
/// The error is the end of a sentence. It quotes no line, as that may hold a token.
fn decode(text: &str) -> Result<Kubeconfig, String> {
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins };
    let documents: Vec<Value> =
        serde_saphyr::from_multiple_with_options(text, options).map_err(|error| {
            error.location().map(|at| format!(" (line {})", at.line())).unwrap_or_default()
        })?;
    documents.into_iter().try_fold(Kubeconfig::default(), |merged, mut document| {
        let contexts =
            document.get_mut("contexts").and_then(Value::as_array_mut).into_iter().flatten();
        for context in contexts.filter_map(|named| named.get_mut("context")?.as_object_mut()) {
            context.retain(|_, value| !value.is_null());
            context.entry("cluster").or_insert("".into());
        }
        let one: Kubeconfig = serde_json::from_value(document)
            .map_err(|error| format!(": {}", triage_text::redact::decode_error(&error)))?;
        once_each("context", one.contexts.iter().map(|named| &named.name))?;
        once_each("cluster", one.clusters.iter().map(|named| &named.name))?;
        once_each("user", one.auth_infos.iter().map(|named| &named.name))?;
        merged.merge(one).map_err(|error| format!(": {error}"))
    })
}

/// Picking one of two could lead to the wrong cluster.
fn once_each<'a>(what: &str, mut names: impl Iterator<Item = &'a String>) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    let twice = names.find(|name| !seen.insert(*name));
    twice.map_or(Ok(()), |name| Err(format!(": it has the {what} {name:?} twice")))
}

/// In Go an empty string is a field that is not set. A path starts at the kubeconfig's `folder`.
fn tidy(kubeconfig: &mut Kubeconfig, folder: &Path) {
    let text = |field: &mut Option<String>| *field = given(field);
    let file = |field: &mut Option<String>| {
        *field = given(field).map(|path| folder.join(path).display().to_string());
    };
    text(&mut kubeconfig.current_context);
    for it in kubeconfig.clusters.iter_mut().flat_map(|named| &mut named.cluster) {
        let texts = [
            &mut it.server,
            &mut it.proxy_url,
            &mut it.tls_server_name,
            &mut it.certificate_authority_data,
        ];
        texts.into_iter().for_each(text);
        file(&mut it.certificate_authority);
    }
    for it in kubeconfig.auth_infos.iter_mut().flat_map(|named| &mut named.auth_info) {
        let texts = [
            &mut it.username,
            &mut it.client_certificate_data,
            &mut it.impersonate,
            &mut it.impersonate_uid,
        ];
        texts.into_iter().for_each(text);
        [&mut it.token_file, &mut it.client_certificate, &mut it.client_key]
            .into_iter()
            .for_each(file);
        for secret in [&mut it.token, &mut it.password, &mut it.client_key_data] {
            *secret = given_secret(secret);
        }
        if let Some(exec) = &mut it.exec {
            text(&mut exec.command);
            // A bare name is looked for on PATH.
            if exec.command.as_ref().is_some_and(|name| name.contains(std::path::is_separator)) {
                file(&mut exec.command);
            }
        }
    }
}

fn given(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.is_empty())
}

fn given_secret(secret: &Option<SecretString>) -> Option<SecretString> {
    secret.clone().filter(|secret| !secret.expose_secret().is_empty())
}

fn select(
    kubeconfig: &Kubeconfig,
    flags: &ConnectionFlags,
) -> Result<(Cluster, AuthInfo, Option<String>), String> {
    let unknown = |what: &str, name: &str| format!("the kubeconfig has no {what} {name:?}");

    let context = match given(&flags.context).or(kubeconfig.current_context.clone()) {
        Some(name) => {
            let named = kubeconfig.contexts.iter().find(|named| named.name == name);
            named.ok_or_else(|| unknown("context", &name))?.context.clone().unwrap_or_default()
        }
        None => Default::default(),
    };
    let cluster_name = given(&flags.cluster).unwrap_or(context.cluster);
    let cluster = kubeconfig.clusters.iter().find(|named| named.name == cluster_name);
    if cluster.is_none()
        && !cluster_name.is_empty()
        && (flags.cluster.is_some() || given(&flags.server).is_none())
    {
        return Err(unknown("cluster", &cluster_name));
    }
    let user_name = given(&flags.user).or(context.user);
    let user = kubeconfig.auth_infos.iter().find(|named| Some(&named.name) == user_name.as_ref());
    if let (None, Some(name)) = (user, given(&flags.user)) {
        return Err(unknown("user", &name));
    }
    Ok((
        cluster.and_then(|named| named.cluster.clone()).unwrap_or_default(),
        user.and_then(|named| named.auth_info.clone()).unwrap_or_default(),
        user_name,
    ))
}

fn override_cluster(cluster: &mut Cluster, flags: &ConnectionFlags) {
    if given(&flags.server).is_some() {
        (cluster.server, cluster.tls_server_name) = (flags.server.clone(), None);
    }
    if flags.certificate_authority.is_some() || flags.insecure_skip_tls_verify == Some(true) {
        cluster.certificate_authority =
            flags.certificate_authority.as_ref().map(|path| path.display().to_string());
        cluster.certificate_authority_data = None;
        cluster.insecure_skip_tls_verify = None;
    }
    cluster.insecure_skip_tls_verify =
        flags.insecure_skip_tls_verify.or(cluster.insecure_skip_tls_verify);
    cluster.tls_server_name = given(&flags.tls_server_name).or(cluster.tls_server_name.take());
    cluster.disable_compression = flags.disable_compression.or(cluster.disable_compression);
}

fn override_user(user: &mut AuthInfo, flags: &ConnectionFlags) -> Result<(), String> {
    if given_secret(&flags.token).is_some() {
        (user.auth_provider, user.exec, user.username, user.password) = (None, None, None, None);
        (user.token, user.token_file) = (flags.token.clone(), None);
    }
    if let Some(path) = &flags.client_certificate {
        (user.client_certificate, user.client_certificate_data) =
            (Some(path.display().to_string()), None);
    }
    if let Some(path) = &flags.client_key {
        (user.client_key, user.client_key_data) = (Some(path.display().to_string()), None);
    }
    user.username = given(&flags.username).or(user.username.take());
    user.password = given_secret(&flags.password).or(user.password.take());
    user.impersonate = given(&flags.as_user).or(user.impersonate.take());
    user.impersonate_uid = given(&flags.as_uid).or(user.impersonate_uid.take());
    if !flags.as_group.is_empty() {
        user.impersonate_groups = Some(flags.as_group.clone());
    }
    for extra in &flags.as_user_extra {
        let (key, value) = extra.split_once('=').ok_or("--as-user-extra takes KEY=VALUE")?;
        user.impersonate_user_extra
            .get_or_insert_default()
            .entry(key.to_owned())
            .or_default()
            .push(value.to_owned());
    }
    Ok(())
}

/// The PEM text of the field `name`, or of `name-data`.
pub(super) fn data_or_file(
    name: &str,
    data: Option<&str>,
    file: &Option<String>,
) -> Result<Option<String>, String> {
    match (data, file) {
        (Some(_), Some(_)) => Err(format!("{name} and {name}-data are both set. Keep one")),
        (Some(data), None) => {
            let data: String = data.split_whitespace().collect();
            let pem =
                BASE64_STANDARD.decode(data).map_err(|_| format!("{name}-data is not base64"))?;
            Ok(Some(String::from_utf8_lossy(&pem).into_owned()))
        }
        (None, Some(path)) => {
            crate::read_text(Path::new(path)).map(Some).map_err(|error| format!("{name} {error}"))
        }
        (None, None) => Ok(None),
    }
}
