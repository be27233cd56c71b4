//! The words and commands for a fix.

use triage_health::{Commands, Next};

use crate::catalogue::Operand;
use crate::model::fix::Fix;

/// `wait` reads only a cluster, so from files it is no command to paste.
pub fn wait(args: &[&str], commands: &Commands) -> Next {
    let command = commands.plugin(["wait"].iter().chain(args));
    if commands.is_from_files() {
        return Next::advice(format!("Run `{command}` on the cluster that the files are from."));
    }
    Next::command(command)
}

pub fn next_step(operand: Operand, fix: Fix, commands: &Commands) -> Next {
    let (namespace, resource) = (operand.namespace(), operand.resource());
    let only = ["--operand", operand.name()];
    let plugin = |args: &[&str]| commands.plugin(args.iter().chain(&only));
    match fix {
        Fix::RestoreNode(node) => Next::advice(format!(
            "Bring {} back, or remove it from the cluster. A new revision would also wait for this node.",
            node.unwrap_or("the node")
        )),
        Fix::Manage => Next::advice(format!("Set spec.managementState of {resource} to Managed.")),
        Fix::StartOperator => Next::advice(format!("Start {} first.", operand.deployment())),
        Fix::ReadOperatorLog => {
            let deployment = format!("deployment/{}", operand.deployment());
            Next::command(commands.client([
                "logs",
                "-n",
                &operand.operator_namespace(),
                &deployment,
            ]))
        }
        Fix::ReadInstallerLog(pod) => {
            Next::command(commands.client(["logs", "-n", &namespace, "--", pod]))
        }
        Fix::DescribePod(pod) => {
            Next::command(commands.client(["describe", "-n", &namespace, &format!("pod/{pod}")]))
        }
        Fix::ListInstallers => {
            Next::command(commands.client(["get", "pods", "-n", &namespace, "-l", "app=installer"]))
        }
        Fix::RepairInstaller { is_retry_due: true } => Next::advice(
            "Fix the error that the installer reports. The operator then retries by itself.",
        ),
        Fix::RepairInstaller { is_retry_due: false } => Next::advice(
            "Fix the error that the installer reports, then redeploy. The operator will not retry.",
        ),
        Fix::ReadPods => Next::advice(format!(
            "Run this again when the pods in {namespace} can be read. Without them, no fix can be chosen."
        )),
        Fix::CheckMembers => Next::command(commands.of_plugin("etcd-sans").again([""; 0])),
        Fix::RepairNode(node) => Next::advice(format!(
            "A redeploy failed too, so the cause is probably on {node}. Read the log of {operand} \
             there, and fix the cause. Then run `{}`.",
            plugin(&["redeploy", "--wait"])
        )),
        Fix::CheckOverrides(paths) => Next::advice(format!(
            "Check {} in spec.unsupportedConfigOverrides of {resource}. To remove one, run `{} --path PATH`.",
            paths.join(", "),
            plugin(&["revert"])
        )),
        Fix::ReviewOverrides => Next::advice(format!(
            "Check spec.unsupportedConfigOverrides of {resource}. A redeploy would keep a bad override."
        )),
        Fix::CheckEdited(path) => Next::advice(format!(
            "The operator will try the new value of {path}. If the key itself is wrong, run `{}`.",
            plugin(&["revert", &format!("--path={path}")])
        )),
        Fix::AdmitMirrorPod(Some(webhook)) => Next::advice(format!(
            "Fix the webhook {webhook}, or leave {namespace} out of it with a namespaceSelector. \
             The kubelet then tries again by itself. A new revision would be refused too."
        )),
        Fix::AdmitMirrorPod(None) => Next::advice(format!(
            "Fix what refuses the mirror pod in {namespace}. The kubelet then tries again by \
             itself. A new revision would be refused too."
        )),
        Fix::RepairManifest(node) => Next::advice(format!(
            "On {node}, compare /etc/kubernetes/manifests/{}.yaml with its copy in \
             /etc/kubernetes/static-pod-resources, and repair it.",
            operand.manifest()
        )),
        Fix::Wait => wait(&only, commands),
        Fix::Redeploy => Next::write(plugin(&["redeploy", "--wait"])),
        Fix::Revert => Next::write(plugin(&["revert", "--wait"])),
        Fix::RemoveOverrides(paths) => {
            let paths: Vec<String> = paths.iter().map(|path| format!("--path={path}")).collect();
            let mut args = vec!["revert"];
            args.extend(paths.iter().map(String::as_str));
            Next::write(plugin(&args))
        }
        Fix::ChooseOverride => Next::advice(format!(
            "Choose a suspect, then remove its override with `{} --path PATH`.",
            plugin(&["revert"])
        )),
        Fix::UndoChangeTo(resource) => Next::advice(format!("Undo the change to {resource}.")),
        Fix::Diff => Next::command(commands.again(["diff"].iter().chain(&only))),
    }
}
