//! `diff`.

use triage_client::Error;
use triage_plugin::{Context, Inspection, Report};

use crate::catalogue::Operand;
use crate::evidence::Evidence;
use crate::gather::{Depth, Gather};
use crate::report::diff;

pub struct Diff {
    gather: Gather,
    asked: (Option<u32>, Option<u32>),
}

impl Diff {
    pub(super) fn new(operand: Option<Operand>, asked: (Option<u32>, Option<u32>)) -> Self {
        Self { gather: Gather::new(operand, Depth::All), asked }
    }
}

impl Inspection for Diff {
    type Gather = Gather;
    type Body = diff::RevisionDiff;

    fn gather(&self) -> &Gather {
        &self.gather
    }

    fn analyse(
        &self,
        evidence: Vec<Evidence>,
        context: &Context,
    ) -> Result<Report<Self::Body>, Error> {
        Ok(diff::build(&evidence, self.asked, context))
    }
}
