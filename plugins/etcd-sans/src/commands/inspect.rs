//! The inspection that runs with no subcommand.

use triage_client::Error;
use triage_plugin::{Context, Inspection, Report, Source};

use crate::args::EvidenceFlags;
use crate::evidence::Evidence;
use crate::gather::Gather;
use crate::report;

/// The default is as with no flags and no `ETCDCTL_*` variables.
#[derive(Default)]
pub struct Inspect {
    gather: Gather,
}

impl Inspect {
    pub(super) fn new(flags: &EvidenceFlags, source: &Source) -> Result<Self, Error> {
        Ok(Self { gather: Gather::new(flags, source)? })
    }
}

impl Inspection for Inspect {
    type Gather = Gather;
    type Body = report::Inspection;

    fn gather(&self) -> &Gather {
        &self.gather
    }

    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        self.gather.flag_of_one_cluster()
    }

    fn analyse(&self, evidence: Evidence, context: &Context) -> Result<Report<Self::Body>, Error> {
        Ok(report::build(&evidence, context))
    }
}
