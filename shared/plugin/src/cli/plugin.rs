//! What a plugin gives the shared command line.

use super::session::Session;
use crate::{Exit, Spec};

/// One of the plugins. It runs on a multi-threaded runtime, but its futures need not be `Send`.
#[allow(async_fn_in_trait)]
pub trait Plugin {
    const SPEC: &'static Spec;

    /// What `-n` does, for `--help`. Without this the flag is taken, hidden, and changes nothing.
    const NAMESPACE_HELP: Option<&'static str> = None;

    /// Its own flags, and its subcommands as an `Option`. Flags given before a subcommand are
    /// parsed as that subcommand's, so one that it does not take is refused and never ignored.
    type Args: clap::Args;

    /// [`Self::SPEC`], and for a plugin that runs others, their codes and checks too.
    fn spec() -> &'static Spec {
        Self::SPEC
    }

    /// An [`triage_client::Error::Usage`] exits 2, and any other error 1.
    async fn run(args: Self::Args, session: &Session) -> anyhow::Result<Exit>;

    /// [`crate::schema`] of each report that it prints.
    fn schemas() -> Vec<(&'static str, schemars::Schema)>;

    /// Live names for tab completion. This is cut off after two seconds.
    async fn complete(_slot: Slot<'_>, _session: &Session) -> Vec<String> {
        Vec::new()
    }
}

/// The argument whose value is being typed.
#[derive(Debug, Clone, Copy)]
pub struct Slot<'a> {
    pub subcommand: Option<&'a str>,
    /// Its clap id, which is the field's name.
    pub arg: &'a str,
}
