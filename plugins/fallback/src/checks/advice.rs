//! The next step for an operand in trouble.

use triage::Commands;

use super::Diagnosis;
use super::suspects::Source;
use super::trouble::{Cause, Trouble};

pub fn next_step(diagnosis: &Diagnosis, trouble: &Trouble, commands: &Commands) -> String {
    let operand = diagnosis.operand;
    let plugin = |args: &[&str]| commands.plugin(args.iter().chain(&["--operand", operand.name()]));
    let node = trouble.node.as_ref();
    let installer = node.and_then(|node| node.installers.newest.as_ref()).map(|(name, _)| name);
    let is_installers = node.and_then(|node| node.open_failure()).is_some_and(|f| f.is_installer);
    let prime = diagnosis.lineup.prime();
    let all_are = |source| prime.iter().all(|suspect| suspect.source == source);

    match (trouble.cause, prime) {
        (Cause::NodeDown, _) => format!(
            "Bring {} back, or remove it from the cluster. A new revision would wait for it too.",
            node.map_or("the node", |node| &node.name)
        ),
        (Cause::Blocked | Cause::Silent, _) => {
            let namespace = format!("{}-operator", operand.namespace());
            commands.client(["logs", "-n", &namespace, &format!("deployment/{operand}-operator")])
        }
        // An installer only copies files, so what they say is seldom why it fails.
        _ if is_installers && !prime.iter().any(|suspect| suspect.named) => match installer {
            Some(pod) => commands.client(["logs", "-n", &operand.namespace(), "--", pod]),
            None if node.is_some_and(|node| node.next_retry.is_some()) => {
                "Mend what the installer reports; the operator tries again by itself.".into()
            }
            None => "Mend what the installer reports, then redeploy: no retry is due.".into(),
        },
        _ if !diagnosis.lineup.named_unchanged.is_empty() && !prime.iter().any(|it| it.named) => {
            format!(
                "Check {} in spec.unsupportedConfigOverrides of {}.",
                diagnosis.lineup.named_unchanged.join(", "),
                operand.resource()
            )
        }
        (Cause::EarlyCrash, []) => plugin(&["wait"]),
        (_, []) if diagnosis.lineup.blind.is_some() && diagnosis.has_overrides() => format!(
            "Look at spec.unsupportedConfigOverrides of {}: a redeploy would keep a bad override.",
            operand.resource()
        ),
        (_, []) => plugin(&["redeploy", "--wait"]),
        _ if all_are(Source::Withdrawn) => plugin(&["wait"]),
        (_, [first, rest @ ..])
            if all_are(Source::Override) && (first.named || rest.is_empty()) =>
        {
            plugin(&["revert", "--wait"])
        }
        (_, [only]) if only.resource.is_some() => {
            format!("Take back the change to {}.", only.resource.as_deref().unwrap_or_default())
        }
        _ if prime.iter().any(|suspect| suspect.source == Source::Override) => format!(
            "Choose among the suspects, and take an override back with `{} --path PATH`.",
            plugin(&["revert"])
        ),
        _ => plugin(&["diff"]),
    }
}
