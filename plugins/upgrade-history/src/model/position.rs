//! Each entry of the history, compared with the entries before and after it.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{ClusterVersion, HistoryEntry, UpdateState};

use crate::evidence::release;
use crate::evidence::snapshots::current_refusal;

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

    /// The older entry, unless pruning may have dropped others between the two.
    pub fn previous(self) -> Option<Self> {
        if self.may_follow_pruned() { None } else { self.older() }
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
        if self.may_be_refused() && is_withdrawn && is_short {
            Outcome::Cancelled
        } else {
            Outcome::Superseded
        }
    }

    pub fn hop(self) -> Hop {
        let Some(older) = self.previous() else {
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
        std::cmp::Ordering::Greater if from.major != to.major => Hop::Major,
        std::cmp::Ordering::Greater if from.minor != to.minor => Hop::Minor,
        std::cmp::Ordering::Greater => Hop::Patch,
    }
}

pub fn positions(version: &ClusterVersion) -> impl Iterator<Item = Position<'_>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hop_is_named_by_the_largest_number_that_grows() {
        let cases = [
            ("4.18.2", Hop::Rollback),
            ("4.18.3", Hop::SameRelease),
            ("4.18.4", Hop::Patch),
            ("4.20.0", Hop::Minor),
            ("5.18.3", Hop::Major),
        ];
        for (to, expected) in cases {
            assert_eq!(hop(&"4.18.3".parse().unwrap(), &to.parse().unwrap()), expected, "{to}");
        }
    }
}
