//! The window that was asked for, and the installs and updates around it.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use triage_client::{Error, Missing};
use triage_health::object::ClusterVersion;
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

impl Period {
    /// The first time after it. Its own end is cut to the second.
    fn end(&self) -> Timestamp {
        self.to.map_or(Timestamp::MAX, |to| time::plus(to, 1))
    }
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
            if let Err(reason) = version {
                return Err(Error::Failed(format!("--update needs the ClusterVersion: {reason}")));
            }
            let period = period_of(name, &periods)?;
            since = since.max(Some(period.from));
            until = [until, period.to].into_iter().flatten().min();
        }
        let grace = args.grace.try_into().unwrap_or_default();
        Ok(Self { periods, since, until, now, grace })
    }

    /// Whether any of this time lies in the window, whose ends are whole seconds. `None` is open.
    pub fn touches(&self, from: Option<Timestamp>, to: Option<Timestamp>) -> bool {
        let ends_before = self.since.zip(to).is_some_and(|(since, to)| to < since);
        let begins_after =
            self.until.zip(from).is_some_and(|(until, from)| from.as_second() > until.as_second());
        !ends_before && !begins_after
    }

    pub fn contains(&self, at: Timestamp) -> bool {
        self.touches(Some(at), Some(at))
    }

    /// What went on during this time, and the version of the update if it was one. `to` is `None`
    /// for something that still goes on.
    pub fn during(
        &self,
        from: Option<Timestamp>,
        to: Option<Timestamp>,
    ) -> (During, Option<String>) {
        let first = from.or(to).unwrap_or(self.now);
        let last = to.unwrap_or(Timestamp::MAX);
        let Some(oldest) = self.periods.first() else { return (During::Unknown, None) };
        if oldest.install
            && first < oldest.end()
            && last <= time::plus(oldest.end(), AFTER_INSTALL_SECONDS)
        {
            return (During::Install, None);
        }
        for period in &self.periods {
            if !period.install && period.from <= last && first < period.end() {
                return (During::Update, Some(period.version.clone()));
            }
        }
        (During::Outside, None)
    }

    pub fn during_at(&self, at: Timestamp) -> During {
        self.during(Some(at), Some(at)).0
    }

    /// Whether an operator that was created then is new in the update that ran at `at`.
    pub fn is_new_operator(&self, created: Option<Timestamp>, at: Timestamp) -> bool {
        let period = self.periods.iter().rfind(|period| period.from <= at);
        let Some((period, created)) = period.zip(created) else { return false };
        (period.from..=at).contains(&created) && period.to.is_none_or(|to| at <= to)
    }

    pub fn update_start_after(&self, at: Timestamp) -> Option<Timestamp> {
        self.periods.iter().map(|period| period.from).find(|from| *from > at)
    }
}

fn periods(version: &ClusterVersion) -> Vec<Period> {
    let has_install = oldest_is_install(version);
    let mut periods = Vec::new();
    for (index, entry) in version.status.history.iter().rev().enumerate() {
        let Some(from) = entry.started_time else { continue };
        periods.push(Period {
            version: release::label(&entry.version, &entry.image).to_owned(),
            install: has_install && index == 0,
            from,
            to: entry.completion_time,
        });
    }
    periods
}

fn period_of<'a>(version: &str, periods: &'a [Period]) -> Result<&'a Period, Error> {
    if let Some(period) = periods.iter().rfind(|period| period.version == version) {
        return Ok(period);
    }
    let known: Vec<&str> = periods.iter().rev().map(|period| &*period.version).collect();
    let known = text::some_of(&known, 8);
    Err(Error::Failed(format!("the history has no update to {version}; its versions are: {known}")))
}

#[cfg(test)]
mod tests {
    use super::During::{Install, Outside, Unknown, Update};
    use crate::model::timeline::tests::{at, window};

    #[test]
    fn a_time_falls_in_the_install_in_an_update_or_outside() {
        let cases = [
            (50, Some(220), Install),
            (50, Some(300), Outside),
            (50, None, Update),
            (900, Some(1000), Update),
            (2000, Some(2500), Update),
            (2001, None, Outside),
        ];
        let mut window = window();
        for (from, to, expected) in cases {
            assert_eq!(window.during(Some(at(from)), to.map(at)).0, expected, "{from} to {to:?}");
        }
        window.periods.clear();
        assert_eq!(window.during_at(at(50)), Unknown);
    }
}
