//! Flags, kubeconfig files and the environment, resolved by kubectl's rules where kube's differ.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::Uri;
use kube::Config;
use kube::config::{AuthInfo, Cluster, Kubeconfig, KubeconfigError};

use super::{ConnectionFlags, proxy};

/// The client's settings, and the kubeconfig's name for the user.
pub(super) fn resolve(
    flags: &ConnectionFlags,
    plugin: &str,
) -> Result<(Config, Option<String>), String> {
    let (mut cluster, mut user, user_name) = select(&load(flags)?, flags)?;
    override_cluster(&mut cluster, flags);
    let mut config = match cluster.server.as_deref().filter(|server| !server.is_empty()) {
        Some(server) => for_cluster(server, &cluster)?,
        None => {
            let in_cluster = Config::incluster().map_err(|_| NO_CLUSTER.to_owned())?;
            user = in_cluster.auth_info.clone();
            in_cluster
        }
    };
    override_user(&mut user, flags)?;
    if let Some(exec) = user.exec.as_mut().filter(|exec| exec.provide_cluster_info) {
        exec.cluster =
            Some((&cluster).try_into().map_err(|error: KubeconfigError| error.to_string())?);
    }
    if config.cluster_url.scheme_str() == Some("http") {
        // kubectl sends no credentials in the clear.
        (user.token, user.token_file, user.password) = (None, None, None);
        (user.exec, user.auth_provider) = (None, None);
    }
    config.auth_info = user;
    config.default_retry = false;
    let agent = format!(
        "kubectl-{plugin}/{} ({}/{})",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    );
    config.headers.extend(agent.parse().map(|agent| (http::header::USER_AGENT, agent)));
    Ok((config, user_name))
}

const NO_CLUSTER: &str =
    "no cluster is configured: log in, set KUBECONFIG or --kubeconfig, or read a dump with -f";

/// For completion: the names of the `context`s, `cluster`s or `user`s.
pub(crate) fn kubeconfig_names(flags: &ConnectionFlags, of: &str) -> Vec<String> {
    let kubeconfig = load(flags).unwrap_or_default();
    match of {
        "context" => kubeconfig.contexts.into_iter().map(|named| named.name).collect(),
        "cluster" => kubeconfig.clusters.into_iter().map(|named| named.name).collect(),
        _ => kubeconfig.auth_infos.into_iter().map(|named| named.name).collect(),
    }
}

pub(super) fn load(flags: &ConnectionFlags) -> Result<Kubeconfig, String> {
    if let Some(path) = &flags.kubeconfig {
        return read(path);
    }
    let paths: Vec<PathBuf> = match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).collect(),
        None => std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect(),
    };
    paths.iter().filter(|path| path.exists()).try_fold(Kubeconfig::default(), |merged, path| {
        merged.merge(read(path)?).map_err(|error| format!("{}: {error}", path.display()))
    })
}

fn read(path: &Path) -> Result<Kubeconfig, String> {
    let mut kubeconfig = Kubeconfig::read_from(path).map_err(|error| match error {
        // The parser quotes nearby lines, which may hold a token.
        KubeconfigError::Parse(error) => {
            let line =
                error.location().map(|at| format!(" (line {})", at.line())).unwrap_or_default();
            format!("{}: not a valid kubeconfig{line}", path.display())
        }
        KubeconfigError::ReadConfig(error, _) => format!("{}: {error}", path.display()),
        error => format!("{}: {error}", path.display()),
    })?;
    kubeconfig.current_context.take_if(|name| name.is_empty());
    Ok(kubeconfig)
}

fn select(
    kubeconfig: &Kubeconfig,
    flags: &ConnectionFlags,
) -> Result<(Cluster, AuthInfo, Option<String>), String> {
    let unknown = |what: &str, name: &str| format!("the kubeconfig has no {what} {name:?}");
    let given = |flag: &Option<String>| flag.clone().filter(|name| !name.is_empty());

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
        && (flags.cluster.is_some() || flags.server.is_none())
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
    if flags.server.is_some() {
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
    cluster.tls_server_name = flags.tls_server_name.clone().or(cluster.tls_server_name.take());
    cluster.disable_compression = flags.disable_compression.or(cluster.disable_compression);
}

fn override_user(user: &mut AuthInfo, flags: &ConnectionFlags) -> Result<(), String> {
    if flags.token.is_some() {
        (user.auth_provider, user.exec, user.username, user.password) = (None, None, None, None);
        user.token = flags.token.clone();
    }
    if let Some(path) = &flags.client_certificate {
        (user.client_certificate, user.client_certificate_data) =
            (Some(path.display().to_string()), None);
    }
    if let Some(path) = &flags.client_key {
        (user.client_key, user.client_key_data) = (Some(path.display().to_string()), None);
    }
    user.username = flags.username.clone().or(user.username.take());
    user.password = flags.password.clone().or(user.password.take());
    user.impersonate = flags.as_user.clone().or(user.impersonate.take());
    user.impersonate_uid = flags.as_uid.clone().or(user.impersonate_uid.take());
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

fn for_cluster(server: &str, cluster: &Cluster) -> Result<Config, String> {
    let ca = match (&cluster.certificate_authority_data, &cluster.certificate_authority) {
        (Some(data), _) => {
            let data: String = data.split_whitespace().collect();
            let pem = BASE64_STANDARD
                .decode(data)
                .map_err(|_| "certificate-authority-data is not base64")?;
            Some(String::from_utf8_lossy(&pem).into_owned())
        }
        (None, Some(path)) => {
            Some(crate::read_text(Path::new(path)).map_err(|error| error.to_string())?)
        }
        (None, None) => None,
    };
    let mut config = for_url(server, ca.as_deref())?;
    if let Some(url) = cluster.proxy_url.as_deref().filter(|url| !url.is_empty()) {
        config.proxy_url = Some(proxy::parse(url)?);
    }
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or(false);
    config.disable_compression = cluster.disable_compression.unwrap_or(false);
    config.tls_server_name = cluster.tls_server_name.clone();
    Ok(config)
}

/// Settings with no credentials, and the environment's proxy.
pub(super) fn for_url(url: &str, ca_pem: Option<&str>) -> Result<Config, String> {
    let with_scheme = if url.contains("://") { url.to_owned() } else { format!("https://{url}") };
    let uri: Uri = with_scheme.parse().map_err(|_| format!("{url} is not a URL"))?;
    let mut config = Config::new(uri);
    if let Some(ca) = ca_pem {
        let certificates = pem::parse_many(crate::redact::certificates(ca)).unwrap_or_default();
        if certificates.is_empty() {
            return Err("the certificate authority holds no PEM certificate".to_owned());
        }
        config.root_cert = Some(certificates.into_iter().map(pem::Pem::into_contents).collect());
    }
    let variable = |name: &str| std::env::var(name).ok();
    config.proxy_url = proxy::from_environment(&config.cluster_url, variable)?;
    config.default_retry = false;
    Ok(config)
}
