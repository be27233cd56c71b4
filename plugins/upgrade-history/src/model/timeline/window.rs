//! The window that was asked for, and the installs and updates around it.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use triage_client::{Error, Missing};
use triage_health::object::{ClusterVersion, HistoryEntry};
use triage_text as text;

use crate::args::TimelineArgs;
use crate::evidence::{release, time};
use crate::model::updates::oldest_is_install;

/// The CVO may call an install complete while operators are still starting.
const AFTER_INSTALL_SECONDS: i64 = 120;

/// The time of one entry of the history.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Period {
    pub version: String,
    pub install: bool,
    pub from: Timestamp,
    /// Null while it runs.
    pub to: Option<Timestamp>,
}

/// Whether an install or an update was running.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum During {
    Install,
    /// Before a new operator was first Available.
    StartUp,
    Update,
    /// While no update ran.
    Outside,
    /// The update history was not found.
    Unknown,
}

impl During {
    pub fn is_excused(self) -> bool {
        matches!(self, Self::Install | Self::StartUp)
    }
}

pub struct Window {
    /// Oldest first.
    pub periods: Vec<Period>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    pub now: Timestamp,
    pub grace: SignedDuration,
}

impl Window {
    pub fn new(
        version: &Result<ClusterVersion, Missing>,
        args: &TimelineArgs,
        now: Timestamp,
    ) -> Result<Self, Error> {
        let periods = version.as_ref().map(periods).unwrap_or_default();
        let mut since = args.since.map(|bound| bound.resolve(now));
        let mut until = args.until.map(|bound| bound.resolve(now));
        if since.zip(until).is_some_and(|(since, until)| since > until) {
            return Err(Error::Usage("--since is later than --until".to_owned()));
        }
        if let Some(name) = &args.update {
            version.as_ref().map_err(|reason| {
                Error::Failed(format!("--update needs the ClusterVersion: {reason}"))
            })?;
            let period = periods.iter().rfind(|it| it.version == *name).ok_or_else(|| {
                let known: Vec<&str> = periods.iter().rev().map(|it| &*it.version).collect();
                let known = text::some_of(&known, 8);
                Error::Failed(format!(
                    "the history has no update to {name}; its versions are: {known}"
                ))
            })?;
            since = since.max(Some(period.from));
            until = [until, period.to].into_iter().flatten().min();
        }
        let grace = args.grace.try_into().unwrap_or_default();
        Ok(Self { periods, since, until, now, grace })
    }

    /// Whether any of this time lies in the window, whose ends are whole seconds. `None` is open.
    pub fn touches(&self, from: Option<Timestamp>, to: Option<Timestamp>) -> bool {
        self.since.zip(to).is_none_or(|(since, to)| since <= to)
            && self
                .until
                .zip(from)
                .is_none_or(|(until, from)| from.as_second() <= until.as_second())
    }

    /// What went on during this time, and the version of the update if it was one. `to` is `None`
    /// for something that still goes on.
    pub fn during(
        &self,
        from: Option<Timestamp>,
        to: Option<Timestamp>,
    ) -> (During, Option<String>) {
        let end = |period: &Period| period.to.map_or(Timestamp::MAX, |to| time::plus(to, 1));
        let (first, last) = (from.or(to).unwrap_or(self.now), to.unwrap_or(Timestamp::MAX));
        let overlaps = |it: &&Period| !it.install && it.from <= last && first < end(it);
        let is_install = self.periods.first().is_some_and(|it| {
            it.install && first < end(it) && last <= time::plus(end(it), AFTER_INSTALL_SECONDS)
        });
        match self.periods.iter().find(overlaps) {
            _ if is_install => (During::Install, None),
            Some(period) => (During::Update, Some(period.version.clone())),
            None if self.periods.is_empty() => (During::Unknown, None),
            None => (During::Outside, None),
        }
    }

    /// Whether an operator that was created then is new in the update that ran at `at`.
    pub fn is_new_operator(&self, created: Option<Timestamp>, at: Timestamp) -> bool {
        let period = self.periods.iter().rfind(|period| period.from <= at);
        period.zip(created).is_some_and(|(period, created)| {
            (period.from..=at).contains(&created) && period.to.is_none_or(|to| at <= to)
        })
    }

    pub fn update_start_after(&self, at: Timestamp) -> Option<Timestamp> {
        self.periods.iter().map(|period| period.from).find(|from| *from > at)
    }
}

fn periods(version: &ClusterVersion) -> Vec<Period> {
    let has_install = oldest_is_install(version);
    let oldest_first = version.status.history.iter().rev().enumerate();
    let period = |(index, entry): (usize, &HistoryEntry)| {
        Some(Period {
            version: release::label(&entry.version, &entry.image).to_owned(),
            install: has_install && index == 0,
            from: entry.started_time?,
            to: entry.completion_time,
        })
    };
    oldest_first.filter_map(period).collect()
}
