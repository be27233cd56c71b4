//! The contexts of the kubeconfig.

use super::{ConnectionFlags, config};

/// The context that these flags choose.
pub(crate) fn current_context(flags: &ConnectionFlags) -> Option<String> {
    let given = flags.context.clone().filter(|name| !name.is_empty());
    given.or_else(|| config::load(flags).ok()?.current_context)
}

pub(crate) struct Context {
    pub name: String,
    /// `None` if the context names no cluster that the kubeconfig has.
    pub server: Option<String>,
    pub user: Option<String>,
}

pub(crate) fn all(flags: &ConnectionFlags) -> Result<Vec<Context>, String> {
    let kubeconfig = config::load(flags)?;
    let server = |name: &str| {
        kubeconfig
            .clusters
            .iter()
            .find(|named| named.name == name)?
            .cluster
            .as_ref()?
            .server
            .clone()
    };
    let contexts = kubeconfig.contexts.iter().map(|named| Context {
        name: named.name.clone(),
        server: named.context.as_ref().and_then(|context| server(&context.cluster)),
        user: named.context.as_ref().and_then(|context| context.user.clone()),
    });
    Ok(contexts.collect())
}
