//! `approve --watch`: reads, judges and approves until its nodes are done.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Context as _;
use tokio::time::{Instant, sleep, timeout};
use triage_client::cluster::{WatchEvent, Watcher};
use triage_client::{Progress, Query, kind};
use triage_plugin::StopSignal;
use triage_plugin::write::{Conclusion, Confirmed, Run};

use crate::evidence::objects::Named;
use crate::gather::Gather;
use crate::model::Audit;
use crate::plan::{Watch, contest};

/// Nodes and Machines change without a CSR changing, so they are read at least this often.
const REFRESH: Duration = Duration::from_secs(3);
/// Lets a burst of changes end before the next reading.
const DEBOUNCE: Duration = Duration::from_millis(250);

pub async fn run(watch: Watch, gather: &Gather, run: &Run<'_>) -> anyhow::Result<Conclusion> {
    let confirmed = run.confirmed().context("the watch was not confirmed")?;
    let (limit, limit_text) = (watch.limit, watch.limit_text());
    Progress::say(&format!("Watching for up to {limit_text}"));
    if !watch.tracker.resolution.is_over() {
        Progress::say(&contest::waiting(&watch.tracker.resolution));
    }
    let mut follower = Follower { watch, confirmed, said: HashSet::new(), outage: None };
    let mut stop = StopSignal::listen()?;
    let cut_short = tokio::select! {
        () = follower.follow(gather, run) => None,
        () = sleep(limit) => Some(format!("after {limit_text}")),
        () = stop.requested() => Some("when interrupted".to_owned()),
    };
    Ok(follower.watch.conclude(cut_short, follower.outage, run.output().format()))
}

struct Follower<'a> {
    watch: Watch,
    confirmed: &'a Confirmed,
    /// Each line is printed once.
    said: HashSet<String>,
    /// Why the cluster cannot be read just now.
    outage: Option<String>,
}

impl Follower<'_> {
    /// Watch events only say when to read. Every decision is made on a new, complete reading, so
    /// a lost or late event cannot hide a CSR.
    async fn follow(&mut self, gather: &Gather, run: &Run<'_>) {
        let mut events: Watcher<Named> = self.confirmed.cluster().watch(Query::list(&kind::CSR));
        loop {
            let started = Instant::now();
            let mut slowness = Duration::ZERO;
            match run.read_again(gather).await {
                Ok((evidence, context)) => {
                    slowness = started.elapsed().min(REFRESH);
                    if self.outage.take().is_some() {
                        Progress::say("The API server answers again.");
                    }
                    self.approve(&Audit::of(&evidence, &context)).await;
                }
                Err(why) => {
                    self.watch.tracker.resolution.note_outage();
                    if self.outage.replace(why.clone()).is_none() {
                        Progress::say(&format!("Cannot read the cluster. Still trying: {why}"));
                    }
                }
            }
            if self.watch.tracker.is_over() {
                return;
            }
            // A slow server is asked less often.
            let change = async { while matches!(events.next().await, WatchEvent::Lost(_)) {} };
            let _ = timeout(REFRESH + slowness * 4, change).await;
            let drain = async {
                loop {
                    events.next().await;
                }
            };
            let _ = timeout(DEBOUNCE + slowness, drain).await;
        }
    }

    async fn approve(&mut self, audit: &Audit<'_>) {
        self.watch.observe(audit).into_iter().for_each(|line| self.say_once(line));
        let (sending, steps) = self.watch.start_approvals(audit);
        let applied = self.confirmed.apply_all(&steps).await;
        for ((sending, step), applied) in sending.iter().zip(&steps).zip(applied) {
            let line = self.watch.end_approval(sending, step, applied);
            self.say_once(line);
        }
    }

    fn say_once(&mut self, line: String) {
        if self.said.insert(line.clone()) {
            Progress::say(&line);
        }
    }
}
