//! The last step of `cargo xtask cross`, which builds the binaries and sets the variables.

use std::path::PathBuf;

#[test]
#[ignore = "run by `cargo xtask cross`"]
fn the_examples_give_the_same_output_on_another_processor() {
    let folder = |name| PathBuf::from(std::env::var_os(name).expect("set by the task"));
    let fails = |plugin: &&str| {
        let binary = folder("CROSS_BINARIES").join(format!("kubectl-{plugin}"));
        let examples = folder("CROSS_SOURCE").join("tests/examples").join(plugin);
        std::panic::catch_unwind(|| harness::examples::run_folder(binary, examples)).is_err()
    };
    let failed: Vec<&str> = crate::PLUGINS.into_iter().filter(fails).collect();
    assert!(failed.is_empty(), "the examples of {failed:?} fail");
}
