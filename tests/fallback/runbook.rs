//! The runbook's commands, run through kubectl against the incident that it describes.

use harness::ControlPlane;

use crate::paste;
use crate::stand_in::{StandIn, bad_flag, harmless};

#[test]
fn the_runbook_cures_a_single_node_fallback() {
    let Some(plane) = ControlPlane::start() else { return };
    let operator = StandIn::new(plane.api());
    operator.fall_back(&harmless(), &bad_flag());
    let blocks = harness::runbook("single-node-fallback.md").concat();
    paste(blocks.lines().last().unwrap(), plane.kubeconfig()).assert_code(3);
    let _running = operator.run();

    let outputs: Vec<_> = blocks.lines().map(|line| paste(line, plane.kubeconfig())).collect();

    let codes: Vec<i32> = outputs.iter().map(|output| output.code).collect();
    assert_eq!(codes, [3, 0, 0, 0, 0], "{outputs:?}");
    assert_eq!((operator.overrides(), operator.revisions()), (harmless(), (3, 3)));
}

#[test]
fn the_check_of_success_fails_while_the_operator_retries() {
    let check = harness::runbook("single-node-fallback.md").pop().unwrap();
    let (inspection, _wait) = check.split_once("&&").unwrap();
    for case in ["retrying", "fault-inherited"] {
        let input = harness::root().join("tests/examples/fallback").join(case).join("input");
        let flags = inspection.split_whitespace().skip(2);
        harness::Plugin::new(crate::BIN).args(flags).arg("-f").arg(input).run().assert_code(3);
    }
}
