//! Each entry of the history, read beside its neighbours.

use jiff::{SignedDuration, Timestamp};

use super::force::{self, Case};
use super::report::{Hop, Outcome, Update};
use super::requests::{self, Heard};
use crate::gather::Evidence;
use crate::objects::{ClusterOperator, ClusterVersion, Entry, State, Topology};
use crate::remembered::standing_refusal;
use crate::{release, when};

/// The most entries that the version operator keeps, up to 4.11 and from 4.12.
const OLD_CAP: usize = 50;
const CAP: usize = 100;
/// From 4.12 the newest five always stay.
const KEPT_NEWEST: usize = 5;
/// 2022-04-01. 4.10 stopped making entries for refused requests in the March before.
const REFUSALS_LEFT_HISTORY: Timestamp = Timestamp::constant(1_648_771_200, 0);
/// A Partial entry that was withdrawn within this had hardly begun to apply.
const CANCELLED_WITHIN: SignedDuration = SignedDuration::from_mins(10);

/// An entry in its history, which is newest first.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    version: &'a ClusterVersion,
    index: usize,
}

impl<'a> Place<'a> {
    fn history(self) -> &'a [Entry] {
        &self.version.status.history
    }

    pub fn entry(self) -> &'a Entry {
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
        self.older().is_none() && release::oldest_is_install(self.version)
    }

    /// The version being left, whose version operator judged the request.
    pub fn judge(self) -> Option<semver::Version> {
        release::parse(&self.older()?.entry().version)
    }

    /// Whether a refused request would have made this entry.
    pub fn may_be_refused(self) -> bool {
        let is_early = self.entry().started_time.is_some_and(|at| at < REFUSALS_LEFT_HISTORY);
        let is_old = match self.judge().as_ref().map(release::series) {
            Some((4, 10)) | None => is_early,
            Some(series) => series < (4, 10),
        };
        is_old && self.entry().state == State::Partial
    }

    /// Whether it names the image that the version operator may have been running: that of the
    /// last Completed entry, or of a Partial one since.
    pub fn is_own_image(self) -> bool {
        let older = &self.history()[self.index + 1..];
        let completed = older.iter().position(|entry| entry.state == State::Completed);
        let candidates = &older[..completed.map_or(older.len(), |at| at + 1)];
        candidates.iter().any(|entry| release::same_image(&entry.image, &self.entry().image))
    }

    /// Whether something at this time can concern the entry. Requests precede its start.
    pub fn spans(self, first: Timestamp, last: Timestamp) -> bool {
        let start = |place: Option<Self>| place?.entry().started_time;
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
        if entry.state == State::Completed {
            return Outcome::Completed;
        }
        let Some(newer) = self.newer() else {
            let is_refused = standing_refusal(self.version)
                .is_some_and(|(news, _)| news.release.names(entry) && !self.is_install());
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
        _ => Hop::Minor,
    }
}

fn places(version: &ClusterVersion) -> impl Iterator<Item = Place<'_>> {
    (0..version.status.history.len()).map(move |index| Place { version, index })
}

pub fn is_pruned(version: &ClusterVersion) -> bool {
    !release::oldest_is_install(version) || places(version).any(Place::may_follow_pruned)
}

pub fn all(
    version: &ClusterVersion,
    evidence: &Evidence,
    news: &[Heard],
    operators: &[&ClusterOperator],
    now: Timestamp,
) -> Vec<Update> {
    let is_hosted = evidence.topology == Topology::External || version.metadata.is_hosted();
    let describe = |place: Place| {
        let (entry, outcome, hop) = (place.entry(), place.outcome(), place.hop());
        let request = requests::of_entry(place, &evidence.writes);
        let judged = force::judge(&Case {
            place,
            version,
            operators,
            is_hosted,
            memory: evidence.remembered.of(entry),
            news: requests::let_pass(place, news),
            logged_force: requests::logged_force(place, &evidence.logs),
            request: request.as_ref(),
        });
        let end = entry.completion_time.or(Some(now).filter(|_| outcome == Outcome::Running));
        let older = place.older().filter(|_| !place.may_follow_pruned());
        Update {
            version: entry.version.clone(),
            image: entry.image.clone(),
            from: older.map(|older| older.entry().version.clone()),
            state: entry.state,
            outcome,
            hop,
            retarget: older.is_some_and(|older| older.outcome() == Outcome::Superseded),
            started_at: entry.started_time,
            completed_at: entry.completion_time,
            duration_seconds: entry.started_time.zip(end).map(|(from, to)| when::seconds(from, to)),
            install: hop == Hop::Install,
            signature_verified: entry.verified,
            forced: judged.forced,
            forced_because: judged.because,
            forced_inferred: judged.is_inferred,
            signature_waived: judged.signature_waived,
            signature_error: judged.risks.signature_waived,
            waived: judged.waived,
            waived_complete: judged.is_complete,
            warnings: judged.risks.preconditions,
            accepted_risks: judged.risks.accepted,
            requested_by: request,
        }
    };
    places(version).map(describe).collect()
}
