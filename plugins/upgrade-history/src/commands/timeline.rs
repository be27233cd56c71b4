//! `timeline`.

use triage::{Context, Error, Inspection, Report};

use crate::args::TimelineArgs;
use crate::evidence::Evidence;
use crate::gather::Gather;
use crate::report;

/// The default is as with no flags.
#[derive(Default)]
pub struct InspectTimeline {
    args: TimelineArgs,
}

impl InspectTimeline {
    pub(super) fn new(args: TimelineArgs) -> Self {
        Self { args }
    }
}

impl Inspection for InspectTimeline {
    type Gather = Gather;
    type Body = report::timeline::TimelineReport;

    fn gather(&self) -> &Gather {
        &Gather::Timeline
    }

    fn analyse(&self, evidence: Evidence, context: &Context) -> Result<Report<Self::Body>, Error> {
        report::timeline::build(evidence, &self.args, context)
    }
}
