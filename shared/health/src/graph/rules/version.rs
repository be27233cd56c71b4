//! The ClusterVersion. It is only ever a symptom here: upgrade-history judges it.

use super::hints;
use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault, Standing};
use crate::graph::index::Graph;
use crate::graph::messages::mentions;
use crate::graph::reference::Ref;
use crate::object::Status;

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let failing = graph.version()?.when("Failing", Status::True)?;
    let message = &failing.message;
    // "Could not update deployment" tells that a write failed, and not a pod.
    let is_named = |owner: &&Ref| {
        failing.reason.starts_with("Workload") && mentions(message, &owner.full_name())
    };
    let step = Step::new(name, "Failing", Cause::new(Fault::Operator, ""))
        .standing(Standing::Degraded)
        .suspects(graph.owners().filter(is_named).cloned().map(Suspect::named))
        .suspects(hints::in_text(graph, message));
    Some(Step { is_only_symptom: true, ..step })
}
