//! `revisions`.

use triage_client::Error;
use triage_plugin::{Context, Inspection, Report};

use crate::catalogue::Operand;
use crate::evidence::Evidence;
use crate::gather::{Depth, Gather};
use crate::report::revisions;

pub struct Revisions {
    gather: Gather,
}

impl Revisions {
    pub(super) fn new(operand: Option<Operand>) -> Self {
        Self { gather: Gather::new(operand, Depth::Settings) }
    }
}

impl Inspection for Revisions {
    type Gather = Gather;
    type Body = revisions::RevisionList;

    fn gather(&self) -> &Gather {
        &self.gather
    }

    fn analyse(
        &self,
        evidence: Vec<Evidence>,
        context: &Context,
    ) -> Result<Report<Self::Body>, Error> {
        Ok(revisions::build(&evidence, context))
    }
}
