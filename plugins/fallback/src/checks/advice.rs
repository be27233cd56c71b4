//! The next step for a blocked rollout.

use triage::{Commands, Next};

use crate::model::Rollout;
use crate::model::blocker::Blocker;
use crate::model::fix::Fix;

pub fn next_step(rollout: &Rollout, blocker: &Blocker, commands: &Commands) -> Next {
    let operand = rollout.operand;
    let (namespace, resource) = (operand.namespace(), operand.resource());
    let plugin = |args: &[&str]| commands.plugin(args.iter().chain(&["--operand", operand.name()]));
    match Fix::of(rollout, blocker) {
        Fix::RestoreNode(node) => Next::advice(format!(
            "Bring {} back, or remove it from the cluster. A new revision would also wait for this node.",
            node.unwrap_or("the node")
        )),
        Fix::ReadOperatorLog => {
            let deployment = format!("deployment/{operand}-operator");
            Next::command(commands.client([
                "logs",
                "-n",
                &format!("{namespace}-operator"),
                &deployment,
            ]))
        }
        Fix::ReadInstallerLog(pod) => {
            Next::command(commands.client(["logs", "-n", &namespace, "--", pod]))
        }
        Fix::RepairInstaller { is_retry_due: true } => Next::advice(
            "Fix the error that the installer reports. The operator then retries by itself.",
        ),
        Fix::RepairInstaller { is_retry_due: false } => Next::advice(
            "Fix the error that the installer reports, then redeploy. The operator will not retry.",
        ),
        Fix::CheckOverrides(paths) => Next::advice(format!(
            "Check {} in spec.unsupportedConfigOverrides of {resource}.",
            paths.join(", ")
        )),
        Fix::ReviewOverrides => Next::advice(format!(
            "Check spec.unsupportedConfigOverrides of {resource}. A redeploy would keep a bad override."
        )),
        Fix::Wait => Next::command(plugin(&["wait"])),
        Fix::Redeploy => Next::command(plugin(&["redeploy", "--wait"])),
        Fix::Revert => Next::command(plugin(&["revert", "--wait"])),
        Fix::ChooseOverride => Next::advice(format!(
            "Choose a suspect, then remove its override with `{} --path PATH`.",
            plugin(&["revert"])
        )),
        Fix::UndoChangeTo(resource) => Next::advice(format!("Undo the change to {resource}.")),
        Fix::Diff => Next::command(plugin(&["diff"])),
    }
}
