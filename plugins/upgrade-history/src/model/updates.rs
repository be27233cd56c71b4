//! Each entry of the history, compared with the entries before and after it.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{ClusterOperator, ClusterVersion, HistoryEntry, Topology, UpdateState};

use super::force::{self, Force, ForceEvidence};
use super::inputs::Inputs;
use super::requests::{self, ReleaseMessage, Request};
use crate::evidence::snapshots::current_refusal;
use crate::evidence::{release, time};

/// The most entries that the CVO keeps, up to 4.11 and from 4.12.
const OLD_CAP: usize = 50;
const CAP: usize = 100;
/// From 4.12 the newest five always stay.
const KEPT_NEWEST: usize = 5;
/// 2022-04-01. 4.10 stopped making entries for refused requests in the March before.
const REFUSALS_LEFT_HISTORY: Timestamp = Timestamp::constant(1_648_771_200, 0);
/// A Partial entry that was withdrawn within this had hardly begun to apply.
const CANCELLED_WITHIN: SignedDuration = SignedDuration::from_mins(10);
/// The CVO writes its first entry within a minute of the object's creation, and no
/// install is over within this.
const INSTALL_BEGINS_WITHIN: SignedDuration = SignedDuration::from_mins(10);

/// One entry of the history, judged.
pub struct Update<'a> {
    pub entry: &'a HistoryEntry,
    /// `None` for the install, and where pruning may have dropped the entry before.
    pub previous: Option<&'a HistoryEntry>,
    pub outcome: Outcome,
    pub hop: Hop,
    /// It replaced an update that had not completed.
    pub is_retarget: bool,
    pub seconds: Option<f64>,
    pub force: Force,
    pub request: Option<Request>,
}

impl Update<'_> {
    pub fn label(&self) -> &str {
        release::label(&self.entry.version, &self.entry.image)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Completed,
    Running,
    /// Another request replaced it. This does not mean that it failed.
    Superseded,
    /// It is refused now. Only releases up to early 4.10 make an entry for that.
    Refused,
    /// Probably refused, and then cancelled.
    Cancelled,
}

/// How an entry relates to the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Hop {
    Install,
    Patch,
    /// To another minor version.
    Minor,
    /// To another major version.
    Major,
    Rollback,
    /// Back to the running release after a cancelled request: this is not a rollback.
    Return,
    /// The same version with another digest.
    MultiArch,
    /// The same digest, as under a mirror's name.
    SameRelease,
    Unknown,
}

/// An entry in its history, which is newest first.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    version: &'a ClusterVersion,
    index: usize,
}

impl<'a> Position<'a> {
    fn history(self) -> &'a [HistoryEntry] {
        &self.version.status.history
    }

    pub fn entry(self) -> &'a HistoryEntry {
        &self.history()[self.index]
    }

    pub fn older(self) -> Option<Self> {
        (self.index + 1 < self.history().len()).then_some(Self { index: self.index + 1, ..self })
    }

    fn newer(self) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(1)?, ..self })
    }

    pub fn is_newest(self) -> bool {
        self.index == 0
    }

    pub fn is_install(self) -> bool {
        self.older().is_none() && oldest_is_install(self.version)
    }

    /// The version being left, whose CVO judged the request.
    pub fn old_version(self) -> Option<semver::Version> {
        release::parse(&self.older()?.entry().version)
    }

    /// Whether a refused request would have made this entry.
    pub fn may_be_refused(self) -> bool {
        let is_early = self.entry().started_time.is_some_and(|at| at < REFUSALS_LEFT_HISTORY);
        let is_old = match self.old_version().as_ref().map(release::series) {
            Some((4, 10)) | None => is_early,
            Some(series) => series < (4, 10),
        };
        is_old && self.entry().state == UpdateState::Partial
    }

    /// Whether it names the image that the CVO may have been running: that of the
    /// last Completed entry, or of a Partial one since.
    pub fn is_own_image(self) -> bool {
        let older = &self.history()[self.index + 1..];
        let completed = older.iter().position(|entry| entry.state == UpdateState::Completed);
        let candidates = &older[..completed.map_or(older.len(), |at| at + 1)];
        candidates.iter().any(|entry| release::same_image(&entry.image, &self.entry().image))
    }

    /// Whether something at this time can concern the entry. Requests precede its start.
    pub fn spans(self, first: Timestamp, last: Timestamp) -> bool {
        let start = |position: Option<Self>| position?.entry().started_time;
        start(self.older()).is_none_or(|older| older <= last)
            && start(self.newer()).is_none_or(|newer| first < newer)
    }

    fn may_follow_pruned(self) -> bool {
        let length = self.history().len();
        let is_old = release::parse(&self.entry().version)
            .is_some_and(|version| release::series(&version) < (4, 12));
        (length >= CAP && self.index + 1 >= KEPT_NEWEST)
            || (length == OLD_CAP && self.index + 2 == length && is_old)
    }

    pub fn outcome(self) -> Outcome {
        let entry = self.entry();
        if entry.state == UpdateState::Completed {
            return Outcome::Completed;
        }
        let Some(newer) = self.newer() else {
            let is_refused = current_refusal(self.version).is_some_and(|(news, _)| {
                release::matches(&news.release, entry) && !self.is_install()
            });
            return if is_refused { Outcome::Refused } else { Outcome::Running };
        };
        let is_withdrawn = (self.older())
            .is_some_and(|older| release::same_image(&older.entry().image, &newer.entry().image));
        let is_short =
            (entry.started_time.zip(entry.completion_time.or(newer.entry().started_time)))
                .is_some_and(|(from, to)| to.duration_since(from) <= CANCELLED_WITHIN);
        match self.may_be_refused() && is_withdrawn && is_short {
            true => Outcome::Cancelled,
            false => Outcome::Superseded,
        }
    }

    pub fn hop(self) -> Hop {
        let Some(older) = self.older().filter(|_| !self.may_follow_pruned()) else {
            return if self.is_install() { Hop::Install } else { Hop::Unknown };
        };
        let (from, to) = (older.entry(), self.entry());
        if older.outcome() == Outcome::Cancelled {
            Hop::Return
        } else if release::same_image(&from.image, &to.image) {
            Hop::SameRelease
        } else if from.version == to.version && !to.version.is_empty() {
            // A tag may name the very same release.
            let has_digests = release::digest(&from.image).and(release::digest(&to.image));
            has_digests.map_or(Hop::Unknown, |_| Hop::MultiArch)
        } else {
            let versions = release::parse(&from.version).zip(release::parse(&to.version));
            versions.map_or(Hop::Unknown, |(from, to)| hop(&from, &to))
        }
    }
}

pub fn hop(from: &semver::Version, to: &semver::Version) -> Hop {
    match to.cmp_precedence(from) {
        std::cmp::Ordering::Less => Hop::Rollback,
        std::cmp::Ordering::Equal => Hop::SameRelease,
        _ if release::series(from) == release::series(to) => Hop::Patch,
        _ if from.major == to.major => Hop::Minor,
        _ => Hop::Major,
    }
}

fn positions(version: &ClusterVersion) -> impl Iterator<Item = Position<'_>> {
    (0..version.status.history.len()).map(move |index| Position { version, index })
}

/// Whether the oldest entry is the install, which pruning may have dropped.
pub fn oldest_is_install(version: &ClusterVersion) -> bool {
    let history = &version.status.history;
    let Some(oldest) = history.last() else { return false };
    let is_unverified = oldest.verified != Some(true);
    let delay = (oldest.started_time.zip(version.metadata.creation_timestamp))
        .map(|(started, created)| started.duration_since(created));
    match delay {
        Some(delay) if delay.abs() <= INSTALL_BEGINS_WITHIN => true,
        // Pruning never leaves a single entry.
        Some(delay) if delay.is_positive() => is_unverified && history.len() == 1,
        // The object was made again after its history began, so its age says nothing.
        _ => is_unverified,
    }
}

pub fn is_pruned(version: &ClusterVersion) -> bool {
    !oldest_is_install(version) || positions(version).any(Position::may_follow_pruned)
}

pub fn all<'a>(
    version: &'a ClusterVersion,
    inputs: &Inputs,
    messages: &[ReleaseMessage],
    operators: &[&ClusterOperator],
    forced_image: Option<&str>,
    now: Timestamp,
) -> Vec<Update<'a>> {
    let is_hosted = inputs.topology == Topology::External || version.metadata.is_hosted();
    let describe = |position: Position<'a>| {
        let (entry, outcome, hop) = (position.entry(), position.outcome(), position.hop());
        let request = requests::of_entry(position, &inputs.writes);
        let force = force::judge(&ForceEvidence {
            position,
            version,
            operators,
            is_hosted,
            is_annotated: forced_image.is_some_and(|it| release::same_image(it, &entry.image)),
            snapshots: inputs.snapshots.of(entry),
            event_risks: requests::accepted_risks(position, messages),
            logged_force: requests::logged_force(position, &inputs.logs),
            request: request.as_ref(),
        });
        let end = entry.completion_time.or(Some(now).filter(|_| outcome == Outcome::Running));
        let older = position.older().filter(|_| !position.may_follow_pruned());
        Update {
            entry,
            previous: older.map(Position::entry),
            outcome,
            hop,
            is_retarget: older.is_some_and(|older| older.outcome() == Outcome::Superseded),
            seconds: entry.started_time.zip(end).map(|(from, to)| time::seconds(from, to)),
            force,
            request,
        }
    };
    positions(version).map(describe).collect()
}
