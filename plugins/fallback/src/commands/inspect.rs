//! The commands that read once and report: the inspection, `diff` and `revisions`.

use triage_client::Error;
use triage_plugin::{Body, Context, Inspection, Report};

use crate::catalogue::Operand;
use crate::evidence::Evidence;
use crate::gather::{Depth, Gather};
use crate::report;

type Build<B> = dyn Fn(&[Evidence], &Context) -> Report<B> + Send + Sync;

/// What to read, and how to make a report of it.
pub struct Question<B> {
    gather: Gather,
    build: Box<Build<B>>,
}

/// The inspection that runs with no subcommand.
pub type Inspect = Question<report::Inspection>;

pub fn rollouts(operand: Option<Operand>) -> Inspect {
    Question { gather: Gather::for_checks(operand), build: Box::new(report::build) }
}

pub fn diff(
    operand: Option<Operand>,
    asked: (Option<u32>, Option<u32>),
) -> Question<report::diff::RevisionDiff> {
    Question {
        gather: Gather::new(operand, Depth::All),
        build: Box::new(move |evidence, context| report::diff::build(evidence, asked, context)),
    }
}

pub fn revisions(operand: Option<Operand>) -> Question<report::revisions::RevisionList> {
    let gather = Gather::new(operand, Depth::Settings);
    Question { gather, build: Box::new(report::revisions::build) }
}

/// As with no flags.
impl Default for Inspect {
    fn default() -> Self {
        rollouts(None)
    }
}

impl<B: Body> Inspection for Question<B> {
    type Gather = Gather;
    type Body = B;

    fn gather(&self) -> &Gather {
        &self.gather
    }

    fn analyse(&self, evidence: Vec<Evidence>, context: &Context) -> Result<Report<B>, Error> {
        Ok((self.build)(&evidence, context))
    }
}
