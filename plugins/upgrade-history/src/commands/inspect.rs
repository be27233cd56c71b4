//! The inspection that runs with no subcommand.

use triage_client::Error;
use triage_plugin::{Context, Inspection, Report};

use crate::args::{HostedName, Target};
use crate::evidence::HistoryEvidence;
use crate::gather::GatherHistory;
use crate::report;

/// The default is as with no flags.
#[derive(Default)]
pub struct Inspect {
    to: Option<Target>,
    gather: GatherHistory,
}

impl Inspect {
    /// `to` is the `--to` flag.
    pub fn new(to: Option<Target>) -> Self {
        Self { to, gather: GatherHistory::default() }
    }

    /// `hosted` is the `--hosted` flag.
    pub(super) fn hosted(self, hosted: Option<HostedName>) -> Self {
        Self { gather: GatherHistory { hosted }, ..self }
    }
}

impl Inspection for Inspect {
    type Gather = GatherHistory;
    type Body = report::Inspection;

    fn gather(&self) -> &GatherHistory {
        &self.gather
    }

    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        self.gather.hosted.as_ref().map(|_| "--hosted")
    }

    fn analyse(
        &self,
        evidence: HistoryEvidence,
        context: &Context,
    ) -> Result<Report<Self::Body>, Error> {
        report::build(evidence, self.to.as_ref(), self.gather.hosted.as_ref(), context)
    }
}
