//! One run of a write, as its remedy sees it.

use super::{Confirmed, Writer};
use crate::{Context, Gather, Output, Source};

/// What [`super::Remedy::verify`] may use.
pub struct Run<'a> {
    pub(super) writer: &'a Writer<'a>,
    pub(super) context: &'a Context,
    pub(super) confirmed: Option<Confirmed>,
}

impl Run<'_> {
    pub fn source(&self) -> &Source {
        self.writer.source
    }

    pub fn output(&self) -> &Output {
        self.writer.output
    }

    /// Of the reading that the plan was made from.
    pub fn context(&self) -> &Context {
        self.context
    }

    pub fn is_dry_run(&self) -> bool {
        self.writer.is_dry_run()
    }

    /// The user's consent, for a plan that also covers later writes. `None` if there was no plan.
    pub fn confirmed(&self) -> Option<&Confirmed> {
        self.confirmed.as_ref()
    }

    /// A new reading, unless it is less complete than the one that was confirmed. A server that is
    /// starting answers 403 or 404 for a while, and that must not read as "there are none".
    pub async fn read_again<G: Gather>(
        &self,
        gather: &G,
    ) -> Result<(G::Evidence, Context), String> {
        let (evidence, context) =
            self.source().read(gather).await.map_err(|error| error.to_string())?;
        match context.lost_since(self.context) {
            Some(gap) => Err(gap),
            None => Ok((evidence, context)),
        }
    }
}
