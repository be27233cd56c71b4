//! `expiry`.

use std::time::Duration;

use triage_client::Error;
use triage_plugin::{Context, Inspection, Report};

use crate::args::ExpiryArgs;
use crate::evidence::expiry::ExpiryEvidence;
use crate::gather::GatherExpiry;
use crate::report::expiry::{self, Expiry};

/// Whether the nodes come back by themselves after a shutdown.
pub struct InspectExpiry {
    gather: GatherExpiry,
    off_for: Option<Duration>,
}

impl InspectExpiry {
    /// It connects to no kubelet. `None` is a restart now.
    pub fn new(off_for: Option<Duration>) -> Self {
        Self { gather: GatherExpiry::default(), off_for }
    }

    pub(super) fn from_args(args: &ExpiryArgs) -> Self {
        Self { gather: GatherExpiry { probes: args.probe }, off_for: args.off_for }
    }
}

impl Inspection for InspectExpiry {
    type Gather = GatherExpiry;
    type Body = Expiry;

    fn gather(&self) -> &GatherExpiry {
        &self.gather
    }

    fn analyse(
        &self,
        evidence: ExpiryEvidence,
        context: &Context,
    ) -> Result<Report<Expiry>, Error> {
        Ok(expiry::build(&evidence, self.off_for, context))
    }
}
