//! The traits by which a plugin gets its evidence and answers its question.

use triage_client::{Error, Gathered, Needs};

use super::origin::Source;
use crate::check::CheckList;
use crate::context::Context;
use crate::report::{Body, Report};

/// Puts the answers together. It draws no conclusion.
#[allow(async_fn_in_trait)]
pub trait Gather {
    type Evidence;

    /// The checks that will judge the evidence. All that they need is read.
    fn checks(&self) -> Option<&'static dyn CheckList> {
        None
    }

    /// Adds what no check needs, or leaves out what the flags make needless.
    fn needs(&self, _needs: &mut Needs) {}

    /// Claims the answers that the model is made from. Here a plugin also fetches what depends on
    /// them, such as the logs of the pods that it found, and gives that to [`Gathered::supply`].
    async fn take(&self, gathered: &mut Gathered, source: &Source)
    -> Result<Self::Evidence, Error>;

    /// Why a cluster is not to be asked. Every need is then missing for this reason.
    async fn reason_not_to_ask(&self, _source: &Source) -> Option<String> {
        None
    }
}

/// Answers one question. It does not read, print or exit, so one read can serve many.
pub trait Inspection {
    type Gather: Gather;
    type Body: Body;

    fn gather(&self) -> &Self::Gather;

    /// A flag or variable in use that brings one cluster's evidence. A fleet refuses it.
    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        None
    }

    /// Has no I/O and no clock. Missing evidence gives a report that says so. An error is for
    /// flags or files that cannot be meant.
    fn analyse(
        &self,
        evidence: <Self::Gather as Gather>::Evidence,
        context: &Context,
    ) -> Result<Report<Self::Body>, Error>;
}
