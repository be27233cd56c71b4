//! What earlier states of the ClusterVersion said, and the cluster has erased since.

use std::collections::BTreeMap;

use jiff::Timestamp;
use triage::object::Status;

use crate::objects::{ClusterVersion, Condition, Entry, Release, UPGRADEABLE};
use crate::parse::payload::refusal;
use crate::parse::{PayloadNews, Stage};
use crate::when;

#[derive(Debug, Clone, Default)]
pub struct Remembered {
    entries: BTreeMap<(Option<Timestamp>, String), Memory>,
    /// Each refusal that was seen, by its release and when it began.
    pub refusals: BTreeMap<(Release, Option<Timestamp>), PayloadNews>,
}

/// What was ever seen of one history entry.
#[derive(Debug, Clone, Default)]
pub struct Memory {
    pub accepted_risks: String,
    /// The spec asked for it with force.
    pub spec_forced: bool,
    /// A watch saw it being accepted while the spec asked for it without force.
    pub accepted_unforced: bool,
    /// The Upgradeable=False that stood when it began.
    pub not_upgradeable: Option<Condition>,
}

fn key(entry: &Entry) -> (Option<Timestamp>, String) {
    (entry.started_time, entry.image.clone())
}

impl Remembered {
    pub fn of(&self, entry: &Entry) -> Memory {
        self.entries.get(&key(entry)).cloned().unwrap_or_default()
    }

    pub fn absorb(&mut self, version: &ClusterVersion) {
        let not_upgradeable = version.when(UPGRADEABLE, Status::False);
        for (index, entry) in version.status.history.iter().enumerate() {
            let memory = self.entries.entry(key(entry)).or_default();
            if !entry.accepted_risks.is_empty() {
                memory.accepted_risks.clone_from(&entry.accepted_risks);
            }
            let request = version.spec.desired_update.as_ref();
            memory.spec_forced |=
                index == 0 && request.is_some_and(|it| it.is_forced() && it.release.names(entry));
            if memory.not_upgradeable.is_none() {
                memory.not_upgradeable =
                    not_upgradeable.filter(|condition| stood_at_start(condition, entry)).cloned();
            }
        }
        if let Some((news, since)) = standing_refusal(version) {
            self.refusals.insert((news.release.clone(), since), news);
        }
    }

    /// For two states that a watch saw one right after the other.
    pub fn absorb_step(&mut self, before: &ClusterVersion, after: &ClusterVersion) {
        let Some(entry) = after.status.history.first() else { return };
        let is_new = before.status.history.first().is_some_and(|old| key(old) != key(entry));
        let request = after.spec.desired_update.as_ref();
        if is_new && request.is_some_and(|it| !it.is_forced() && it.release.names(entry)) {
            self.entries.entry(key(entry)).or_default().accepted_unforced = true;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.refusals.extend(other.refusals);
        for (key, theirs) in other.entries {
            let ours = self.entries.entry(key).or_default();
            if ours.accepted_risks.is_empty() {
                ours.accepted_risks = theirs.accepted_risks;
            }
            ours.spec_forced |= theirs.spec_forced;
            ours.accepted_unforced |= theirs.accepted_unforced;
            ours.not_upgradeable = ours.not_upgradeable.take().or(theirs.not_upgradeable);
        }
    }
}

/// Whether the condition had its present status already when the update began.
pub fn stood_at_start(condition: &Condition, entry: &Entry) -> bool {
    (condition.last_transition_time.zip(entry.started_time))
        .is_some_and(|(since, started)| since <= when::plus(started, 1))
}

/// The refusal that the conditions show, and since when. Before `ReleaseAccepted` existed, it
/// showed as `Failing`, at times with no reason.
pub fn standing_refusal(version: &ClusterVersion) -> Option<(PayloadNews, Option<Timestamp>)> {
    let (stage, condition) = match version.when("ReleaseAccepted", Status::False) {
        Some(condition) => match &*condition.reason {
            "RetrievePayload" => (Stage::Download, condition),
            "PreconditionChecks" => (Stage::Preconditions, condition),
            _ => (Stage::Payload, condition),
        },
        None => {
            let condition = version.when("Failing", Status::True)?;
            let names_precondition =
                !crate::parse::risks(&condition.message).preconditions.is_empty();
            match &*condition.reason {
                "ImageVerificationFailed" => (Stage::Signature, condition),
                "UpdatePayloadRetrievalFailed" => (Stage::Download, condition),
                "UpgradePreconditionCheckFailed" => (Stage::Preconditions, condition),
                _ if names_precondition => (Stage::Preconditions, condition),
                _ => return None,
            }
        }
    };
    let mut news = refusal(stage, &condition.message);
    if news.release == Release::default() {
        let newest = version.status.history.first();
        let newest =
            newest.map(|it| Release { version: it.version.clone(), image: it.image.clone() });
        let asked = version.spec.desired_update.as_ref().map(|update| update.release.clone());
        news.release = asked.or(newest).unwrap_or_default();
    }
    Some((news, condition.last_transition_time))
}
