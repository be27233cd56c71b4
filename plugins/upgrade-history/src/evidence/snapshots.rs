//! What all snapshots of the ClusterVersion say together. The cluster erases some of it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use triage_health::object::{
    ClusterVersion, Condition, DesiredUpdate, HistoryEntry, Release, Status,
};

use super::parse::payload::refusal;
use super::parse::{PayloadNews, Stage, risks};
use super::{FAILING, UPGRADEABLE, release, time};

#[derive(Debug, Clone, Default)]
pub struct VersionSnapshots {
    entries: BTreeMap<(Option<Timestamp>, String), EntrySnapshots>,
    /// Each refusal in any snapshot, by its release and when it began.
    pub refusals: BTreeMap<(Release, Option<Timestamp>), PayloadNews>,
}

/// What any snapshot said of one history entry.
#[derive(Debug, Clone, Default)]
pub struct EntrySnapshots {
    pub accepted_risks: String,
    /// The spec asked for it with force.
    pub spec_forced: bool,
    /// A watch saw it being accepted while the spec asked for it without force.
    pub accepted_unforced: bool,
    /// The Upgradeable=False that was set when it began.
    pub not_upgradeable: Option<Condition>,
}

fn key(entry: &HistoryEntry) -> (Option<Timestamp>, String) {
    (entry.started_time, entry.image.clone())
}

/// The spec's request, if it is for this entry's release.
fn request_for<'a>(entry: &HistoryEntry, version: &'a ClusterVersion) -> Option<&'a DesiredUpdate> {
    version.spec.desired_update.as_ref().filter(|request| release::matches(&request.release, entry))
}

impl VersionSnapshots {
    pub fn of(&self, entry: &HistoryEntry) -> EntrySnapshots {
        self.entries.get(&key(entry)).cloned().unwrap_or_default()
    }

    pub fn add(&mut self, version: &ClusterVersion) {
        let not_upgradeable = version.when(UPGRADEABLE, Status::False);
        for (index, entry) in version.status.history.iter().enumerate() {
            let known = self.entries.entry(key(entry)).or_default();
            if !entry.accepted_risks.is_empty() {
                known.accepted_risks.clone_from(&entry.accepted_risks);
            }
            known.spec_forced |=
                index == 0 && request_for(entry, version).is_some_and(DesiredUpdate::is_forced);
            if known.not_upgradeable.is_none() {
                known.not_upgradeable =
                    not_upgradeable.filter(|condition| stood_at_start(condition, entry)).cloned();
            }
        }
        if let Some((news, since)) = current_refusal(version) {
            self.refusals.insert((news.release.clone(), since), news);
        }
    }

    /// For two states that a watch saw one right after the other.
    pub fn add_watched(&mut self, before: &ClusterVersion, after: &ClusterVersion) {
        let Some(entry) = after.status.history.first() else { return };
        let is_new = before.status.history.first().is_some_and(|old| key(old) != key(entry));
        if is_new && request_for(entry, after).is_some_and(|request| !request.is_forced()) {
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
pub fn stood_at_start(condition: &Condition, entry: &HistoryEntry) -> bool {
    (condition.last_transition_time.zip(entry.started_time))
        .is_some_and(|(since, started)| since <= time::plus(started, 1))
}

/// The refusal that the conditions show, and since when.
pub fn current_refusal(version: &ClusterVersion) -> Option<(PayloadNews, Option<Timestamp>)> {
    let (stage, condition) = refusing_condition(version)?;
    let mut news = refusal(stage, &condition.message);
    if news.release == Release::default() {
        if let Some(request) = &version.spec.desired_update {
            news.release = request.release.clone();
        } else if let Some(newest) = version.status.history.first() {
            news.release = Release { version: newest.version.clone(), image: newest.image.clone() };
        }
    }
    Some((news, condition.last_transition_time))
}

fn refusing_condition(version: &ClusterVersion) -> Option<(Stage, &Condition)> {
    if let Some(condition) = version.when("ReleaseAccepted", Status::False) {
        let stage = match &*condition.reason {
            "RetrievePayload" => Stage::Download,
            "PreconditionChecks" => Stage::Preconditions,
            _ => Stage::Payload,
        };
        return Some((stage, condition));
    }
    // Before `ReleaseAccepted` existed, a refusal showed as `Failing`, at times with no reason.
    let condition = version.when(FAILING, Status::True)?;
    let stage = match &*condition.reason {
        "ImageVerificationFailed" => Stage::Signature,
        "UpdatePayloadRetrievalFailed" => Stage::Download,
        "UpgradePreconditionCheckFailed" => Stage::Preconditions,
        _ if risks(&condition.message).preconditions.is_empty() => return None,
        _ => Stage::Preconditions,
    };
    Some((stage, condition))
}
