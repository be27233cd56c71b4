//! `kubectl csr-audit`: why each certificate signing request is pending, and approval of only
//! those that the evidence backs.
//!
//! `gather` fills the `evidence`, and `judge` weighs each request against it. An inspection goes on
//! through `analyse` and `render`; a write through `plan` and `write`.

mod analyse;
mod args;
mod catalogue;
mod evidence;
mod gather;
mod judge;
mod monitoring;
mod plan;
mod render;
mod report;
mod write;

use args::{Args, Command};
use triage::{Exit, Plugin, Session, Slot, Spec};

/// The readers of this plugin's own formats, for property tests and fuzzing.
pub mod parse {
    pub use crate::evidence::inventory::{Inventory, parse_inventory};
    pub use crate::evidence::metrics::{Reading, parse_exposition, parse_query_result};
    pub use crate::evidence::pkcs10::{Pkcs10, parse_request};
}

/// The plugin, for [`triage::main`].
pub struct CsrAudit;

impl Plugin for CsrAudit {
    const SPEC: &'static Spec = &catalogue::SPEC;

    type Args = Args;

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        match args.command {
            Some(Command::Approve(args)) => write::approve(&args, session).await,
            Some(Command::Deny(args)) => write::deny(&args, session).await,
            Some(Command::Prune(args)) => write::prune(&args, session).await,
            None => {
                let (evidence, context) = gather::for_inspection(session, &args).await?;
                session.finish(analyse::analyse(&evidence, &context, &args.filter))
            }
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![triage::schema::<report::CsrAudit>(), triage::schema::<triage::write::WriteResult>()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        gather::completions(slot, session).await
    }
}
