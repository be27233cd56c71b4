//! The server and the user that the flags choose.
//!
//! kube's `Config` needs a context, and lacks most of kubectl's overrides.

use std::path::Path;

use kube::config::{AuthInfo, Cluster, Context, ExecAuthCluster, Kubeconfig};
use secrecy::{ExposeSecret, SecretString};

use super::server::Server;
use super::tls::Trust;
use super::{ConnectionFlags, kubeconfig};

const NO_CLUSTER: &str =
    "no cluster is configured: log in, set KUBECONFIG or --kubeconfig, or read a dump with -f";

pub(super) struct Resolved {
    pub server: Server,
    pub user: AuthInfo,
    /// The kubeconfig's name for the user.
    pub user_name: Option<String>,
}

/// It reads files.
pub(super) fn resolve(flags: &ConnectionFlags) -> Result<Resolved, String> {
    let kubeconfig = kubeconfig::merged(flags)?;
    let context = select_context(&kubeconfig, flags)?;
    let mut cluster = select_cluster(&kubeconfig, &context, flags)?;
    let user_name = given(&flags.user).or(context.user);
    let user = select_user(&kubeconfig, user_name.as_deref(), flags)?;

    override_cluster(&mut cluster, flags);
    let (server, mut user) = match &cluster.server {
        Some(url) => (Server::of(url, &cluster)?, user),
        None => from_inside_a_pod()?,
    };
    override_credentials(&mut user, flags);
    override_impersonation(&mut user, flags)?;
    if let Some(exec) = &mut user.exec
        && exec.provide_cluster_info
    {
        exec.cluster =
            Some(ExecAuthCluster::try_from(&cluster).map_err(|error| error.to_string())?);
    }
    // kubectl sends no credentials in the clear.
    if server.is_plain() {
        user = without_credentials(user);
    }
    Ok(Resolved { server, user, user_name })
}

fn from_inside_a_pod() -> Result<(Server, AuthInfo), String> {
    let pod = kube::Config::incluster().map_err(|_| NO_CLUSTER)?;
    let trust = pod.root_cert_file.map_or(Trust::System, Trust::File);
    Ok((Server::direct(&pod.cluster_url.to_string(), trust)?, pod.auth_info))
}

fn select_context(kubeconfig: &Kubeconfig, flags: &ConnectionFlags) -> Result<Context, String> {
    let Some(name) = given(&flags.context).or(kubeconfig.current_context.clone()) else {
        return Ok(Context::default());
    };
    match kubeconfig.contexts.iter().find(|named| named.name == name) {
        Some(named) => Ok(named.context.clone().unwrap_or_default()),
        None => Err(unknown("context", &name)),
    }
}

fn select_cluster(
    kubeconfig: &Kubeconfig,
    context: &Context,
    flags: &ConnectionFlags,
) -> Result<Cluster, String> {
    let name = given(&flags.cluster).unwrap_or(context.cluster.clone());
    if let Some(named) = kubeconfig.clusters.iter().find(|named| named.name == name) {
        return Ok(named.cluster.clone().unwrap_or_default());
    }
    let is_replaced_by_flag = flags.cluster.is_none() && given(&flags.server).is_some();
    if name.is_empty() || is_replaced_by_flag {
        return Ok(Cluster::default());
    }
    Err(unknown("cluster", &name))
}

/// A context may name a user that is not there. `--user` may not.
fn select_user(
    kubeconfig: &Kubeconfig,
    name: Option<&str>,
    flags: &ConnectionFlags,
) -> Result<AuthInfo, String> {
    if let Some(named) = kubeconfig.auth_infos.iter().find(|named| Some(&*named.name) == name) {
        return Ok(named.auth_info.clone().unwrap_or_default());
    }
    match given(&flags.user) {
        Some(name) => Err(unknown("user", &name)),
        None => Ok(AuthInfo::default()),
    }
}

fn unknown(what: &str, name: &str) -> String {
    format!("the kubeconfig has no {what} {name:?}")
}

fn override_cluster(cluster: &mut Cluster, flags: &ConnectionFlags) {
    if let Some(server) = given(&flags.server) {
        cluster.server = Some(server);
        cluster.tls_server_name = None;
    }
    if flags.certificate_authority.is_some() || flags.insecure_skip_tls_verify == Some(true) {
        cluster.certificate_authority = flags.certificate_authority.as_deref().map(path_text);
        cluster.certificate_authority_data = None;
        cluster.insecure_skip_tls_verify = None;
    }
    cluster.insecure_skip_tls_verify =
        flags.insecure_skip_tls_verify.or(cluster.insecure_skip_tls_verify);
    cluster.tls_server_name = given(&flags.tls_server_name).or(cluster.tls_server_name.take());
    cluster.disable_compression = flags.disable_compression.or(cluster.disable_compression);
}

fn override_credentials(user: &mut AuthInfo, flags: &ConnectionFlags) {
    if let Some(token) = given_secret(&flags.token) {
        user.token = Some(token);
        user.token_file = None;
        user.auth_provider = None;
        user.exec = None;
        user.username = None;
        user.password = None;
    }
    if let Some(path) = &flags.client_certificate {
        user.client_certificate = Some(path_text(path));
        user.client_certificate_data = None;
    }
    if let Some(path) = &flags.client_key {
        user.client_key = Some(path_text(path));
        user.client_key_data = None;
    }
    user.username = given(&flags.username).or(user.username.take());
    user.password = given_secret(&flags.password).or(user.password.take());
}

fn override_impersonation(user: &mut AuthInfo, flags: &ConnectionFlags) -> Result<(), String> {
    user.impersonate = given(&flags.as_user).or(user.impersonate.take());
    user.impersonate_uid = given(&flags.as_uid).or(user.impersonate_uid.take());
    if !flags.as_group.is_empty() {
        user.impersonate_groups = Some(flags.as_group.clone());
    }
    for extra in &flags.as_user_extra {
        let (key, value) = extra.split_once('=').ok_or("--as-user-extra takes KEY=VALUE")?;
        let extras = user.impersonate_user_extra.get_or_insert_default();
        extras.entry(key.to_owned()).or_default().push(value.to_owned());
    }
    Ok(())
}

fn without_credentials(user: AuthInfo) -> AuthInfo {
    AuthInfo {
        impersonate: user.impersonate,
        impersonate_uid: user.impersonate_uid,
        impersonate_groups: user.impersonate_groups,
        impersonate_user_extra: user.impersonate_user_extra,
        ..AuthInfo::default()
    }
}

/// For kubectl an empty flag is one that is not given.
fn given(flag: &Option<String>) -> Option<String> {
    flag.clone().filter(|text| !text.is_empty())
}

fn given_secret(flag: &Option<SecretString>) -> Option<SecretString> {
    flag.clone().filter(|secret| !secret.expose_secret().is_empty())
}

fn path_text(path: &Path) -> String {
    path.display().to_string()
}
