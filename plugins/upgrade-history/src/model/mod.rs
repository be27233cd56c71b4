//! What the evidence means: each update, what blocks the next, and what each operator did.

pub mod blockers;
pub mod force;
pub mod gate;
pub mod inputs;
pub mod phase;
pub mod precondition;
pub mod progress;
pub mod requests;
pub mod timeline;
pub mod updates;

use blockers::Blocker;
use gate::Gate;
use inputs::Inputs;
use jiff::Timestamp;
use progress::Running;
use requests::Refusal;
use triage::object::{ClusterOperator, ClusterVersion, Status};
use triage::{Answer, Missing};
use updates::Update;

use crate::args::Target;
use crate::evidence::UPGRADEABLE;

/// The ClusterVersion, judged.
pub struct History<'a> {
    pub inputs: &'a Inputs,
    pub version: &'a ClusterVersion,
    pub operators: Answer<&'a ClusterOperator>,
    /// Newest first, and never empty.
    pub updates: Vec<Update<'a>>,
    pub running: Option<Running>,
    /// The requested release, if it is neither accepted nor refused yet.
    pub pending: Option<String>,
    pub refused: Vec<Refusal>,
    pub blockers: Vec<Blocker>,
    /// Only with `--to`.
    pub gate: Option<Gate>,
}

impl<'a> History<'a> {
    pub fn of(
        inputs: &'a Inputs,
        target: Option<&Target>,
        now: Timestamp,
    ) -> Result<Self, Missing> {
        let version = inputs.version.as_ref().map_err(Missing::clone)?;
        if version.status.history.is_empty() {
            return Err(Missing::NotInInput("the ClusterVersion has no history yet".to_owned()));
        }
        let operators = inputs.current_operators();
        let messages = requests::release_messages(inputs);
        let refused = requests::refusals(version, &inputs.snapshots, &messages);
        let updates = updates::all(version, inputs, &messages, operators.known(), now);
        let running = progress::of(version, &updates, operators.known(), now);
        let pending = requests::pending(version, &refused);
        let blockers = blockers::all(version, operators.known());
        let gate = target.map(|to| gate::judge(to, version, &blockers, &operators, &inputs.pools));
        Ok(Self { inputs, version, operators, updates, running, pending, refused, blockers, gate })
    }

    pub fn channel(&self) -> Option<&str> {
        self.version.spec.channel.as_deref().filter(|channel| !channel.is_empty())
    }

    pub fn is_force_set(&self) -> bool {
        self.version.spec.desired_update.as_ref().is_some_and(|request| request.is_forced())
    }

    /// The CVO drops its Upgradeable condition when nothing blocks, but sums up the
    /// operators' only every few minutes: both are needed for a yes.
    pub fn is_upgradeable(&self) -> Option<bool> {
        let is_in_doubt = self.version.when(UPGRADEABLE, Status::Unknown).is_some();
        match self.blockers.is_empty() {
            true => (self.operators.all().is_some() && !is_in_doubt).then_some(true),
            false => Some(false),
        }
    }
}
