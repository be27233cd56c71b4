//! `--watch`: inspects a mirror of the cluster whenever that changes, and prints what is new.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use triage_client::cluster::Mirror;
use triage_client::{Error, Progress, wall_clock};
use triage_plugin::{Exit, Inspector, MissingRights, Report, Session, StopSignal};
use triage_text as text;

use super::inspect::Inspect;
use crate::args::WatchFlags;
use crate::catalogue::SPEC;
use crate::model::Health;
use crate::model::watchlist::{Event, Line, Watchlist};
use crate::render;
use crate::report::{Triage, compare};

/// A state can become a fault only by lasting, so a quiet cluster is judged too.
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// A busy cluster is judged for no more than one part in this many of the time.
const PAUSE_PER_READING: u32 = 5;
const PAUSE_IN_AN_OUTAGE: Duration = Duration::from_secs(2);
/// A server that stops or starts fails some reads for a moment.
const PAUSE_AFTER_A_FAILED_READ: Duration = Duration::from_secs(5);

pub async fn run(inspect: &Inspect, flags: WatchFlags, session: &Session) -> anyhow::Result<Exit> {
    refuse_other_flags(session)?;
    let mut signal = StopSignal::listen()?;
    let mirror = session.source().cluster().await?.mirror();
    let mut watch = Watch {
        inspect,
        session,
        mirror,
        is_gate: flags.until.is_some(),
        known: None,
        outage: None,
        has_told_of_rights: false,
        exit: Exit::Failed,
    };
    let why = tokio::select! {
        ended = watch.until_done() => match ended? {
            End::Healthy => return Ok(Exit::Ok),
            End::NoReader => "the output was closed".to_owned(),
        },
        () = signal.requested() => "it was interrupted".to_owned(),
        () = sleep(flags.timeout.unwrap_or_default()), if flags.timeout.is_some_and(|own| !own.is_zero()) => {
            format!("{} passed", text::duration(flags.timeout.unwrap_or_default().try_into()?))
        }
    };
    if !watch.is_gate {
        return Ok(watch.exit);
    }
    Progress::say(&format!("error: {why} before the cluster was seen to be healthy"));
    Ok(if watch.exit == Exit::Findings { Exit::Findings } else { Exit::Failed })
}

fn refuse_other_flags(session: &Session) -> Result<(), Error> {
    if !["table", "wide", "json"].contains(&session.output().format()) {
        return Err(Error::Usage("--watch prints lines, as a table or with -o json".to_owned()));
    }
    if session.source().is_saved() {
        return Err(Error::Usage("--watch cannot go with --save".to_owned()));
    }
    Ok(())
}

enum End {
    Healthy,
    NoReader,
}

struct Watch<'a> {
    inspect: &'a Inspect,
    session: &'a Session,
    mirror: Mirror,
    is_gate: bool,
    /// `None` until the first reading.
    known: Option<Watchlist>,
    /// Since when the server has not answered.
    outage: Option<Instant>,
    has_told_of_rights: bool,
    /// What a single run would give now.
    exit: Exit,
}

/// One inspection, and what follows if it is believed.
struct Reading {
    report: Report<Triage>,
    exit: Exit,
    known: Watchlist,
    lines: Vec<Line>,
    took: Duration,
}

enum Round {
    Read(Box<Reading>),
    Outage(String),
}

impl Reading {
    fn is_healthy(&self) -> bool {
        self.known.state == Health::Healthy && self.exit == Exit::Ok
    }
}

impl Watch<'_> {
    async fn until_done(&mut self) -> anyhow::Result<End> {
        loop {
            let reading = match self.confirmed_round().await? {
                Round::Read(reading) => reading,
                Round::Outage(why) => {
                    if !self.tell_outage(why)? {
                        return Ok(End::NoReader);
                    }
                    sleep(PAUSE_IN_AN_OUTAGE).await;
                    continue;
                }
            };
            let (is_healthy, took) = (reading.is_healthy(), reading.took);
            let has_reader = self.tell(*reading)?;
            if self.is_gate && is_healthy {
                return Ok(End::Healthy);
            }
            if !has_reader {
                return Ok(End::NoReader);
            }
            let rest = (took * PAUSE_PER_READING).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            sleep(rest).await;
            let _ = tokio::time::timeout(LONGEST_PAUSE - rest, self.mirror.changed()).await;
        }
    }

    /// The watches report one after another, and what is polled may be minutes old. So a verdict
    /// is told only from a second reading. A gate passes only on one that is wholly new.
    async fn confirmed_round(&self) -> Result<Round, Error> {
        let first = self.round().await?;
        let Round::Read(reading) = &first else { return Ok(first) };
        let is_start = self.known.is_none() && reading.report.errors.is_empty();
        if is_start || !reading.lines.iter().any(Line::is_verdict) {
            return Ok(first);
        }
        let has_failed = !reading.report.errors.is_empty();
        sleep(if has_failed { PAUSE_AFTER_A_FAILED_READ } else { SHORTEST_PAUSE }).await;
        if self.is_gate && reading.is_healthy() {
            self.mirror.clear();
        } else {
            self.mirror.expire_polled();
        }
        self.round().await
    }

    async fn round(&self) -> Result<Round, Error> {
        if let Err(why) = self.mirror.check_server().await {
            return Ok(Round::Outage(why.to_string()));
        }
        let started = Instant::now();
        let mut report = self.inspect.inspect(&self.session.source().anew()).await?;
        if !report.errors.is_empty()
            && let Err(why) = self.mirror.check_server().await
        {
            return Ok(Round::Outage(why.to_string()));
        }
        let exit = self.session.output().gate().grade(SPEC.name, &mut report);
        let now = compare::snapshot(&report)?;
        let (known, lines) = match &self.known {
            Some(known) => known.after(&now, &report),
            None => Watchlist::start(&now),
        };
        Ok(Round::Read(Box::new(Reading { report, exit, known, lines, took: started.elapsed() })))
    }

    /// False if nobody reads the output.
    fn tell_outage(&mut self, why: String) -> anyhow::Result<bool> {
        // The server may come back with other data, as after a restore of etcd.
        self.mirror.clear();
        self.exit = Exit::Failed;
        if self.outage.is_some() {
            return Ok(true);
        }
        self.outage = Some(Instant::now());
        let time = self.session.source().now().unwrap_or_else(wall_clock);
        self.print(&[Line::of_cluster(time, Health::Incomplete, Event::Lost, why)], None)
    }

    /// False if nobody reads the output.
    fn tell(
        &mut self,
        Reading { report, exit, known, mut lines, .. }: Reading,
    ) -> anyhow::Result<bool> {
        if let Some(since) = self.outage.take() {
            let length = text::duration(jiff::SignedDuration::from_secs(
                since.elapsed().as_secs().try_into()?,
            ));
            let words = format!("the API server answers again, after {length}");
            lines.insert(0, Line::of_cluster(report.as_of, known.state, Event::Back, words));
        }
        self.exit = if exit == Exit::Ok && known.has_unknown() { Exit::Failed } else { exit };
        self.known = Some(known);
        let has_reader = self.print(&lines, Some(&report))?;
        self.tell_of_rights(&report);
        Ok(has_reader)
    }

    fn tell_of_rights(&mut self, report: &Report<Triage>) {
        let unwatched = Vec::from_iter(self.mirror.unwatched().map(ToString::to_string));
        let of_watch = MissingRights::among(&unwatched)
            .map(|rights| ("Warning: some lists are read each minute", rights));
        let of_reads = MissingRights::among(&report.errors).map(|rights| ("error", rights));
        if let Some((lead, rights)) = of_reads.or(of_watch).filter(|_| !self.has_told_of_rights) {
            Progress::say(&format!("{lead}: {}", rights.message(&report.commands)));
            self.has_told_of_rights = true;
        }
    }

    fn print(&self, lines: &[Line], report: Option<&Report<Triage>>) -> anyhow::Result<bool> {
        let output = self.session.output();
        if output.format() == "json" {
            let text: String = lines.iter().map(render::watch::json).collect::<Result<_, _>>()?;
            return Ok(output.print_more(&text)?);
        }
        let mut page = output.page();
        lines.iter().for_each(|line| render::watch::draw(line, report, &mut page));
        Ok(output.print_more(page.as_str())?)
    }
}
