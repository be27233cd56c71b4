//! `timeline`.

use triage_client::Error;
use triage_plugin::{Context, Inspection, Report};

use crate::args::TimelineArgs;
use crate::evidence::Evidence;
use crate::gather::TimelineGather;
use crate::report;

/// The default is as with `--no-logs` and no other flag.
#[derive(Default)]
pub struct InspectTimeline {
    args: TimelineArgs,
    gather: TimelineGather,
}

impl InspectTimeline {
    pub(super) fn new(args: TimelineArgs) -> Self {
        let is_shown = |operator: &str| {
            let is_named = |name: &String| name.trim_start_matches("clusteroperator/") == operator;
            args.operator.iter().any(is_named) || (args.operator.is_empty() && args.node.is_empty())
        };
        let gather = TimelineGather::with_logs_of(|operator| !args.no_logs && is_shown(operator));
        Self { args, gather }
    }
}

impl Inspection for InspectTimeline {
    type Gather = TimelineGather;
    type Body = report::timeline::TimelineReport;

    fn gather(&self) -> &TimelineGather {
        &self.gather
    }

    fn analyse(&self, evidence: Evidence, context: &Context) -> Result<Report<Self::Body>, Error> {
        report::timeline::build(evidence, &self.args, context)
    }
}
