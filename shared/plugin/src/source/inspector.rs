//! From a source to a report.

use triage_client::Error;

use super::inspection::Inspection;
use super::origin::Source;
use crate::report::{Body, Report};

/// Gives a report for a source. Every [`Inspection`] does, and so does a plugin that joins several.
#[allow(async_fn_in_trait)]
pub trait Inspector: Sync {
    type Body: Body;

    async fn inspect(&self, source: &Source) -> Result<Report<Self::Body>, Error>;

    fn flag_of_one_cluster(&self) -> Option<&'static str>;
}

impl<I: Inspection + Sync> Inspector for I {
    type Body = I::Body;

    async fn inspect(&self, source: &Source) -> Result<Report<Self::Body>, Error> {
        let (evidence, context) = source.read(self.gather()).await?;
        self.analyse(evidence, &context)
    }

    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        Inspection::flag_of_one_cluster(self)
    }
}
