//! A node that is down, or short of a resource.

use super::hints;
use super::step::{Step, lasting};
use crate::graph::chain::{Cause, Fault, Look, Standing};
use crate::graph::index::Graph;
use crate::graph::reference::Ref;
use crate::node::Down;
use crate::node::journal::KubeletFault;
use crate::object::{Condition, Node};

const RECLAIM_EVENTS: [&str; 3] = ["FreeDiskSpaceFailed", "ImageGCFailed", "EvictionThresholdMet"];

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let node = graph.node(&name.name)?;
    match Down::of(node, graph.now) {
        Some(down) => Some(not_ready(graph, name, down)),
        None => under_pressure(graph, name, node),
    }
}

fn not_ready(graph: &Graph, name: &Ref, down: Down) -> Step {
    let age = lasting(graph, down.since);
    let signs = graph.journal_signs(&name.name, &down);
    let fault = signs.first().map(|sign| sign.fault);
    let status = down.kubelets_reason().unwrap_or("its kubelet does not report".to_owned());
    let reason = signs.first().map_or(status.clone(), |sign| sign.explain(&status));
    let verb = if age.is_empty() { "is" } else { "has been" };
    let mut cause =
        Cause::new(Fault::NodeDown, format!("{} {verb} NotReady{age}: {reason}", name.name));
    cause.look = fault.map(|fault| Look::Kubelet(name.name.clone(), fault));
    let step = Step::new(name, format!("NotReady{age}"), cause)
        .since(down.since)
        .standing(if down.is_fault() { Standing::Down } else { Standing::Excused })
        .evidence(signs.iter().map(|sign| sign.said.quote()))
        .evidence(down.not_ready.map(Condition::quote));
    // Any other fault in the journal would stop the network plugin's pod too.
    let is_network = fault.map_or(down.lacks_network(), |own| own == KubeletFault::NetworkPlugin);
    if is_network { step.suspects(hints::network_on(graph, &name.name)) } else { step }
}

fn under_pressure(graph: &Graph, name: &Ref, node: &Node) -> Option<Step> {
    let mut conditions = node.status.conditions.iter();
    let pressure = conditions.find(|own| own.kind.ends_with("Pressure") && own.is_true())?;
    let (kind, age) = (&pressure.kind, lasting(graph, pressure.last_transition_time));
    let verb = if age.is_empty() { "has" } else { "has had" };
    let why = format!("{} {verb} {kind}{age}, so it evicts and refuses pods", name.name);
    let events = graph.events(name, None);
    let reclaim =
        RECLAIM_EVENTS.iter().find_map(|reason| events.iter().find(|own| own.reason == *reason));
    let step = Step::new(name, format!("{kind}{age}"), Cause::definite(Fault::NodePressure, why))
        .since(pressure.last_transition_time)
        .standing(Standing::Degraded)
        .evidence([pressure.quote()])
        .evidence(reclaim.map(|event| event.quote()));
    Some(step)
}
