//! What the evidence means: each update, what holds it, what blocks the next, and what each operator did.

pub mod blockers;
pub mod budgets;
pub mod cluster;
pub mod course;
pub mod drains;
pub mod eviction;
pub mod force;
pub mod gate;
pub mod hosted;
pub mod inputs;
pub mod node_rollout;
pub mod nodes;
pub mod operators;
pub mod phase;
pub mod pools;
mod position;
pub mod precondition;
pub mod progress;
pub mod requests;
mod stale;
pub mod symptoms;
pub mod timeline;
pub mod updates;

use blockers::Blocker;
use gate::Gate;
use hosted::Hosted;
use inputs::Inputs;
use jiff::Timestamp;
use progress::{Running, Wait};
use requests::RefusedRequest;
use triage_client::{Answer, Missing};
use triage_health::object::{ClusterOperator, ClusterVersion, Status};
use updates::Update;

use crate::args::Target;
use crate::evidence::UPGRADEABLE;

/// The ClusterVersion, judged.
pub struct History<'a> {
    pub inputs: &'a Inputs,
    pub version: &'a ClusterVersion,
    pub hosted: Option<&'a Hosted<'a>>,
    pub operators: Answer<&'a ClusterOperator>,
    /// Newest first, and never empty.
    pub updates: Vec<Update<'a>>,
    pub running: Option<Running>,
    /// The requested release, if it is neither accepted nor refused yet.
    pub pending: Option<String>,
    pub refused: Vec<RefusedRequest>,
    pub blockers: Vec<Blocker>,
    /// Every operator's Upgradeable was read, or a hosted cluster's summary of them.
    knows_blockers: bool,
    /// Only with `--to`.
    pub gate: Option<Gate>,
}

impl<'a> History<'a> {
    pub fn of(
        inputs: &'a Inputs,
        hosted: Option<&'a Hosted<'a>>,
        target: Option<&Target>,
        now: Timestamp,
    ) -> Result<Self, Missing> {
        let version = inputs.version.as_ref().map_err(Missing::clone)?;
        if version.status.history.is_empty() {
            let owner = if hosted.is_some() { "hosted cluster" } else { "ClusterVersion" };
            return Err(Missing::NotInInput(format!("the {owner} has no history yet")));
        }
        let operators = inputs.current_operators();
        let messages = requests::release_messages(inputs);
        let refused = requests::refusals(version, &inputs.snapshots, &messages);
        let forced_image = hosted.and_then(Hosted::forced_image);
        let updates =
            updates::all(version, inputs, &messages, operators.known(), forced_image, now);
        let running = progress::of(version, &updates, operators.known(), now);
        let pending = requests::pending(version, &refused);
        let blockers = blockers::all(version, operators.known());
        let knows_blockers = operators.all().is_some_and(|all| !all.is_empty())
            || hosted.is_some_and(Hosted::sums_up_operators);
        let gate = target.map(|to| gate::judge(to, version, &blockers, knows_blockers));
        Ok(Self {
            inputs,
            version,
            hosted,
            operators,
            updates,
            running,
            pending,
            refused,
            blockers,
            knows_blockers,
            gate,
        })
    }

    pub fn channel(&self) -> Option<&str> {
        self.version.spec.channel.as_deref().filter(|channel| !channel.is_empty())
    }

    /// The request that is refused now.
    pub fn standing_refusal(&self) -> Option<&RefusedRequest> {
        self.refused.iter().find(|refusal| refusal.standing)
    }

    /// The operators that the running update waits on.
    pub fn waits(&self) -> &[Wait] {
        self.running.as_ref().map_or(&[], |running| &running.waiting_on)
    }

    pub fn is_force_set(&self) -> bool {
        self.version.spec.desired_update.as_ref().is_some_and(|request| request.is_forced())
    }

    /// The CVO drops its Upgradeable condition when nothing blocks, but sums up the
    /// operators' only every few minutes: both are needed for a yes.
    pub fn is_upgradeable(&self) -> Option<bool> {
        let is_in_doubt = self.version.when(UPGRADEABLE, Status::Unknown).is_some();
        if !self.blockers.is_empty() {
            return Some(false);
        }
        (self.knows_blockers && !is_in_doubt).then_some(true)
    }
}
