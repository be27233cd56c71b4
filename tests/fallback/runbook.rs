//! The runbook's commands, run through kubectl against the incident that it describes.

use harness::ControlPlane;

use crate::paste;
use crate::stand_in::{StandIn, bad_flag, harmless};

#[test]
fn the_runbook_cures_a_single_node_fallback() {
    let Some(plane) = ControlPlane::start() else { return };
    let operator = StandIn::new(plane.api());
    operator.fall_back(&harmless(), &bad_flag());
    let _running = operator.run();

    let blocks = harness::runbook("single-node-fallback.md").concat();
    let outputs: Vec<_> = blocks.lines().map(|line| paste(line, plane.kubeconfig())).collect();

    let codes: Vec<i32> = outputs.iter().map(|output| output.code).collect();
    assert_eq!(codes, [3, 0, 0, 0, 0], "{outputs:?}");
    assert_eq!((operator.overrides(), operator.revisions()), (harmless(), (3, 3)));
}
