//! A namespace that stays Terminating.

use super::hints;
use super::step::Step;
use crate::graph::chain::{Cause, Fault, Standing};
use crate::graph::index::Graph;
use crate::graph::messages::brief;
use crate::graph::reference::Ref;

/// The conditions of the namespace controller. One that says more comes first.
const OBSTACLES: [&str; 4] = [
    "NamespaceDeletionDiscoveryFailure",
    "NamespaceDeletionContentFailure",
    "NamespaceFinalizersRemaining",
    "NamespaceContentRemaining",
];

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let namespace = graph.namespaces().iter().find(|own| own.metadata.name == name.name)?;
    let deleted = namespace.metadata.deletion_timestamp?;
    let mut obstacles =
        Vec::from_iter(namespace.status.conditions.iter().filter(|own| own.is_true()));
    obstacles.sort_by_key(|own| {
        OBSTACLES.iter().position(|kind| *kind == own.kind).unwrap_or(usize::MAX)
    });
    let why = obstacles
        .first()
        .map_or("it has no condition that says why".to_owned(), |own| brief(&own.message));
    let step = Step::new(name, "Terminating", Cause::new(Fault::Terminating, why))
        .since(Some(deleted))
        .standing(Standing::Degraded)
        .evidence(obstacles.iter().map(|own| own.quote()))
        .suspects(obstacles.iter().flat_map(|own| hints::in_text(graph, &own.message)));
    Some(step)
}
