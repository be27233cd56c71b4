//! The inspection that runs with no subcommand.

use triage_client::Error;
use triage_plugin::{Context, Inspection, Report};

use crate::catalogue::Operand;
use crate::evidence::Evidence;
use crate::gather::{Depth, Gather};
use crate::report;

pub struct Inspect {
    gather: Gather,
}

impl Inspect {
    pub(super) fn new(operand: Option<Operand>) -> Self {
        Self { gather: Gather::new(operand, Depth::Settings) }
    }
}

/// As with no flags.
impl Default for Inspect {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Inspection for Inspect {
    type Gather = Gather;
    type Body = report::Inspection;

    fn gather(&self) -> &Gather {
        &self.gather
    }

    fn analyse(
        &self,
        evidence: Vec<Evidence>,
        context: &Context,
    ) -> Result<Report<Self::Body>, Error> {
        Ok(report::build(&evidence, context))
    }
}
