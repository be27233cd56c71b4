//! The inspection that runs with no subcommand.

use triage::{Context, Error, Inspection, Report};

use crate::args::Target;
use crate::evidence::Evidence;
use crate::gather::Gather;
use crate::report;

/// The default is as with no flags.
#[derive(Default)]
pub struct Inspect {
    to: Option<Target>,
}

impl Inspect {
    /// `to` is the `--to` flag.
    pub fn new(to: Option<Target>) -> Self {
        Self { to }
    }
}

impl Inspection for Inspect {
    type Gather = Gather;
    type Body = report::Inspection;

    fn gather(&self) -> &Gather {
        &Gather::History
    }

    fn analyse(&self, evidence: Evidence, context: &Context) -> Result<Report<Self::Body>, Error> {
        report::build(evidence, self.to.as_ref(), context)
    }
}
