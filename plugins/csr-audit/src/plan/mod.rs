//! From an audit to the writes that it justifies. Pure.

pub mod approve;
pub mod deny;
pub mod escort;
pub mod prune;

use serde_json::{Value, json};
use triage::write::{Change, Step, Target};
use triage::{Commands, Context, kind};

use crate::evidence::csr::Csr;
use crate::evidence::{Coverage, Evidence};

/// What a fresh audit says of a step whose write conflicted, or whose reply was lost.
pub enum Revision {
    /// The goal is reached, as told.
    Reached(String),
    Retry(Step),
    /// It must not be written any more, as told.
    Dropped(String),
}

/// Writes this plugin's own command lines, with the inventories that the verdicts rest on.
pub struct Suggestions<'a> {
    commands: &'a Commands,
    inventories: Vec<String>,
}

impl<'a> Suggestions<'a> {
    pub fn new(context: &'a Context, evidence: &Evidence) -> Self {
        let inventories =
            evidence.inventory_files.iter().map(|file| format!("--expect={file}")).collect();
        Self { commands: &context.commands, inventories }
    }

    pub fn plugin<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> String {
        let mut words: Vec<&str> = words.into_iter().collect();
        words.extend(self.inventories.iter().map(String::as_str));
        self.commands.plugin(words)
    }

    /// A requester picks its request's name, which could read as a flag or a subcommand.
    pub fn naming(&self, words: &[&str], name: &str) -> String {
        let name = if name.starts_with("csr-") { name.to_owned() } else { format!("csr/{name}") };
        self.plugin(words.iter().copied().chain([name.as_str()]))
    }
}

/// Why nothing may be judged for a write by this evidence.
pub fn unfit(evidence: &Evidence) -> Option<String> {
    if let Some(missing) = evidence.csrs.missing() {
        return Some(missing.to_string());
    }
    // Cluster API needs its webhooks even to be read, and they are down when the nodes are.
    let [needed @ .., _cluster_api] = evidence.coverage();
    needed.into_iter().find_map(|coverage| match coverage {
        Coverage::Failed(why) => Some(why),
        _ => None,
    })
}

/// Why `now` cannot stand in for the evidence that a plan was confirmed on. A server that is
/// starting answers 403 or 404 for a while, which must not read as "there are no Machines".
pub fn weaker(now: &Evidence, confirmed: &[Coverage]) -> Option<String> {
    let lost = confirmed
        .iter()
        .zip(now.coverage())
        .find(|(then, now)| **then == Coverage::Whole && *now != Coverage::Whole);
    lost.map(|(_, now)| now.gap().unwrap_or("the server does not serve every type yet").to_owned())
}

/// Evidence that a verdict would have used, and that was not to be had.
pub fn blind_spots(evidence: &Evidence) -> Vec<String> {
    let lists = [Coverage::of(&evidence.csrs), Coverage::of(&evidence.nodes)];
    let mut gaps: Vec<String> = lists.iter().filter_map(Coverage::gap).map(str::to_owned).collect();
    gaps.extend(evidence.coverage().iter().filter_map(Coverage::fault).map(str::to_owned));
    gaps.sort();
    gaps.dedup();
    gaps.into_iter().map(|gap| format!("Judged without some of the evidence: {gap}.")).collect()
}

fn target(csr: &Csr) -> Target {
    Target::new(&kind::CSR, &csr.meta)
}

/// A step that adds `Approved` or `Denied`. The server stamps the condition's times.
fn decision(
    csr: &Csr,
    condition: &str,
    reason: &str,
    message: &str,
    summary: String,
) -> Option<Step> {
    let mut object: serde_json::Map<String, Value> =
        serde_json::from_str(csr.json.as_ref()?.get()).ok()?;
    // The items of a list carry no kind.
    object.insert("apiVersion".to_owned(), json!("certificates.k8s.io/v1"));
    object.insert("kind".to_owned(), json!(kind::CSR.name));
    object.get_mut("metadata")?.as_object_mut()?.shift_remove("managedFields");
    let earlier = object.get("status").and_then(|status| status["conditions"].as_array());
    let mut conditions = earlier.cloned().unwrap_or_default();
    conditions
        .push(json!({"type": condition, "status": "True", "reason": reason, "message": message}));
    object.insert("status".to_owned(), json!({"conditions": conditions}));
    Some(Step {
        summary,
        target: target(csr),
        change: Change::Put { subresource: "approval", object: object.into() },
    })
}

/// `serving certificate for w0`.
fn describe(csr: &Csr) -> String {
    match (csr.round(), csr.node()) {
        (Some(round), Some(node)) => format!("{} certificate for {node}", round.name()),
        _ => format!("certificate from {} for {}", csr.signer, csr.requester),
    }
}
