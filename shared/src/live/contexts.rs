//! The contexts of the kubeconfig.

use super::{ConnectionFlags, config};

/// The context that these flags choose.
pub(crate) fn current_context(flags: &ConnectionFlags) -> Option<String> {
    let given = flags.context.clone().filter(|name| !name.is_empty());
    given.or_else(|| config::load(flags).ok()?.current_context)
}
