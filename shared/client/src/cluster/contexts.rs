//! The contexts of the kubeconfig.

use std::path::PathBuf;

use kube::config::{Kubeconfig, NamedContext};
use triage_text::redact;

use super::{ConnectionFlags, kubeconfig};

/// The context that these flags choose.
pub fn current_context(flags: &ConnectionFlags) -> Option<String> {
    let given = flags.context.clone().filter(|name| !name.is_empty());
    let name = given.or_else(|| kubeconfig::merged(flags).ok()?.current_context.clone())?;
    redact::keep_name(&name);
    Some(name)
}

/// The namespace of that context, if it sets one.
pub fn context_namespace(flags: &ConnectionFlags) -> Option<String> {
    let (name, kubeconfig) = (current_context(flags)?, kubeconfig::merged(flags).ok()?);
    kubeconfig.contexts.iter().find(|named| named.name == name)?.context.as_ref()?.namespace.clone()
}

pub struct Context {
    pub name: String,
    /// `None` if the context names no cluster that the kubeconfig has.
    pub address: Option<Address>,
    pub user: Option<String>,
    /// Set if an earlier file hides the context or its cluster. It is then read from this file alone.
    pub own_file: Option<PathBuf>,
}

/// All that decides which cluster answers. Two clusters can have one URL, behind a proxy or a tunnel.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    server: String,
    proxy: Option<String>,
    tls_server_name: Option<String>,
    authority: Option<String>,
}

impl Context {
    fn of(named: &NamedContext, kubeconfig: &Kubeconfig) -> Self {
        let context = named.context.as_ref();
        Self {
            name: named.name.clone(),
            address: context.and_then(|context| Address::of(&context.cluster, kubeconfig)),
            user: context.and_then(|context| context.user.clone()),
            own_file: None,
        }
    }
}

impl Address {
    fn of(name: &str, kubeconfig: &Kubeconfig) -> Option<Self> {
        let cluster =
            kubeconfig.clusters.iter().find(|named| named.name == name)?.cluster.clone()?;
        Some(Self {
            server: cluster.server?,
            proxy: cluster.proxy_url,
            tls_server_name: cluster.tls_server_name,
            authority: cluster.certificate_authority_data.or(cluster.certificate_authority),
        })
    }
}

/// The contexts as kubectl merges them, and those whose cluster that merge would lose. Installers
/// give every cluster the same names, such as `admin`.
pub fn all(flags: &ConnectionFlags) -> Result<Vec<Context>, String> {
    let merged = kubeconfig::merged(flags)?;
    let mut contexts: Vec<Context> = Vec::new();
    for (path, file) in kubeconfig::files(flags)? {
        for named in &file.contexts {
            redact::keep_name(&named.name);
            let own = Context::of(named, &file);
            let is_name_taken = contexts.iter().any(|earlier| earlier.name == own.name);
            if !is_name_taken {
                let as_merged = Context::of(named, &merged);
                if own.address.is_none() || own.address == as_merged.address {
                    contexts.push(as_merged);
                    continue;
                }
            }
            let is_known =
                |earlier: &Context| earlier.name == own.name && earlier.address == own.address;
            if own.address.is_some() && !contexts.iter().any(is_known) {
                contexts.push(Context { own_file: Some(path.clone()), ..own });
            }
        }
    }
    Ok(contexts)
}
