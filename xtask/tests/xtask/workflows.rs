use harness::{Plugin, programs, root};

#[test]
fn the_workflows_pass_actionlint() {
    let Some(actionlint) = programs::require("actionlint") else {
        return;
    };
    let files = [".github/workflows/ci.yml", ".github/workflows/release.yml"];
    let actionlint = Plugin::new(actionlint).current_dir(root());
    actionlint.args(files).run().assert_code(0);
}
