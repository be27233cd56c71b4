//! `timeline`.

mod body;
pub mod story;
mod summary;

pub use body::{GapReport, MachineReport, OperatorReport, TimeRange, TimelineReport};
use triage_client::Error;
use triage_plugin::{Checked, Context, Report};

use crate::args::TimelineArgs;
use crate::checks::timeline::{self as checks, words};
use crate::evidence::Evidence;
use crate::model::inputs::Inputs;
use crate::model::timeline::Timeline;

pub fn build(
    evidence: Evidence,
    args: &TimelineArgs,
    context: &Context,
) -> Result<Report<TimelineReport>, Error> {
    let inputs = Inputs::of(evidence, context)?;
    let damage: Vec<String> = crate::checks::gaps::damage(&inputs.bad_lines).collect();
    let mut report = of_timeline(Timeline::of(inputs, args, context.as_of)?, context);
    report.failed_reads.extend(damage);
    Ok(report)
}

fn of_timeline(timeline: Timeline, context: &Context) -> Report<TimelineReport> {
    let Checked { findings, skipped } = checks::CHECKS.run(&timeline, context);
    if timeline.lacks_operators() {
        let reason = words::no_operators(&timeline);
        let has_machines = !timeline.nodes.is_empty() || !timeline.pools.is_empty();
        let body =
            if has_machines { TimelineReport::new(timeline) } else { TimelineReport::default() };
        let summary = summary::without_operators(&body, &reason);
        return Report::new(context, summary, body, findings, skipped).unanswered(reason);
    }
    let body = TimelineReport::new(timeline);
    Report::new(context, summary::of(&body, &skipped), body, findings, skipped)
}
