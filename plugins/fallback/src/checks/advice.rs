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
            "Bring {} back, or remove it from the cluster. A new revision would wait for it too.",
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
        Fix::RepairInstaller { is_retry_due: true } => {
            Next::advice("Mend what the installer reports; the operator tries again by itself.")
        }
        Fix::RepairInstaller { is_retry_due: false } => {
            Next::advice("Mend what the installer reports, then redeploy: no retry is due.")
        }
        Fix::CheckOverrides(paths) => Next::advice(format!(
            "Check {} in spec.unsupportedConfigOverrides of {resource}.",
            paths.join(", ")
        )),
        Fix::ReviewOverrides => Next::advice(format!(
            "Look at spec.unsupportedConfigOverrides of {resource}: a redeploy would keep a bad override."
        )),
        Fix::Wait => Next::command(plugin(&["wait"])),
        Fix::Redeploy => Next::command(plugin(&["redeploy", "--wait"])),
        Fix::Revert => Next::command(plugin(&["revert", "--wait"])),
        Fix::ChooseOverride => Next::advice(format!(
            "Choose among the suspects, and take an override back with `{} --path PATH`.",
            plugin(&["revert"])
        )),
        Fix::UndoChangeTo(resource) => Next::advice(format!("Take back the change to {resource}.")),
        Fix::Diff => Next::command(plugin(&["diff"])),
    }
}
