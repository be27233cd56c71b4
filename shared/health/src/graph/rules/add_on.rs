//! A ClusterServiceVersion that does not install. It may fail before it has any workload.

use triage_text as text;

use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault, Standing};
use crate::graph::index::Graph;
use crate::graph::kinds::AddOnPhase;
use crate::graph::messages::brief;
use crate::graph::reference::Ref;

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let status = &graph.add_ons(&name.namespace).find(|own| own.metadata.is(name))?.status;
    if status.phase == AddOnPhase::Other {
        return None;
    }
    let is_own = |workload: &&Ref| {
        graph
            .known_workload(workload)
            .is_some_and(|own| own.metadata.owner().as_ref() == Some(name))
    };
    let workloads = graph.owners_in(&name.namespace).into_iter().filter(is_own);
    let cause = Cause::new(Fault::AddOn, brief(&status.message));
    let step = Step::new(name, format!("{:?}", status.phase), cause)
        .since(status.last_transition_time)
        .standing(Standing::Degraded)
        .evidence([format!("{}: {}", status.reason, text::one_line(&status.message))])
        .suspects(workloads.cloned().map(Suspect::named));
    Some(step)
}
