//! `approve --watch`: reads, judges and approves until its nodes are done.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use triage::live::{WatchEvent, Watcher};
use triage::write::{Applied, Outcome, State, Step, Writer};
use triage::{Context, Exit, Progress, Query, kind, text};

use super::settle::Settlement;
use super::{count_done, left_shown};
use crate::evidence::csr::State as Issuance;
use crate::evidence::objects::Named;
use crate::judge::{Audit, Case};
use crate::plan::escort::{Escort, Standing};

/// Nodes and Machines change without a request changing, so they are read at least this often.
const TICK: Duration = Duration::from_secs(3);
/// Lets a burst of changes end before the next reading.
const LULL: Duration = Duration::from_millis(250);

pub struct Watch<'a> {
    settlement: &'a Settlement<'a>,
    escort: Escort,
    /// Each approval that was sent, by the request's name and uid.
    sent: BTreeMap<(String, Option<String>), Outcome>,
    /// The requests that the latest reading left pending.
    left: Vec<Outcome>,
    told: BTreeSet<(String, String)>,
    /// Why the cluster cannot be read just now.
    outage: Option<String>,
}

impl<'a> Watch<'a> {
    pub fn new(settlement: &'a Settlement<'a>, escort: Escort) -> Self {
        Self {
            settlement,
            escort,
            sent: BTreeMap::new(),
            left: Vec::new(),
            told: BTreeSet::new(),
            outage: None,
        }
    }

    pub async fn run(
        mut self,
        limit: Duration,
        writer: &Writer<'_>,
        context: &Context,
    ) -> anyhow::Result<Exit> {
        let limit_text = text::duration(limit.try_into().unwrap_or_default());
        Progress::say(&format!("Watching for up to {limit_text}"));
        let ending = tokio::select! {
            () = self.follow() => None,
            () = sleep(limit) => Some(format!("after {limit_text}")),
            Ok(()) = tokio::signal::ctrl_c() => Some("when interrupted".to_owned()),
        };
        self.finish(ending, writer, context)
    }

    /// The watch only says when to look. Every decision rests on a fresh, whole reading, so one
    /// that drops or lags can hide no rival.
    async fn follow(&mut self) {
        let mut changes: Watcher<Named> =
            self.settlement.confirmed.cluster().watch(Query::list(&kind::CSR));
        loop {
            let started = Instant::now();
            let cost = match self.settlement.read_again().await {
                Ok((evidence, context)) => {
                    let cost = started.elapsed();
                    if self.outage.take().is_some() {
                        Progress::say("Contact is back");
                    }
                    self.act(&Audit::new(&evidence, &context)).await;
                    cost.min(TICK)
                }
                Err(why) => {
                    if self.outage.replace(why.clone()).is_none() {
                        Progress::say(&format!("Lost contact, and still trying: {why}"));
                    }
                    Duration::ZERO
                }
            };
            if self.escort.is_done() {
                return;
            }
            // A slow server is asked less often.
            let change = async { while matches!(changes.next().await, WatchEvent::Lost(_)) {} };
            let _ = timeout(TICK + cost * 4, change).await;
            let _ = timeout(LULL + cost, async {
                loop {
                    changes.next().await;
                }
            })
            .await;
        }
    }

    async fn act(&mut self, audit: &Audit<'_>) {
        self.escort.observe(audit);
        self.note(audit);
        let (cases, steps): (Vec<&Case>, Vec<Step>) = self.escort.due(audit).into_iter().unzip();
        let key = |step: &Step| (step.target.name.clone(), step.target.uid.clone());
        let mut may_have_landed = Vec::new();
        for (case, step) in cases.iter().zip(&steps) {
            self.escort.spend(case, audit);
            let earlier = self
                .sent
                .insert(key(step), Outcome::new(&step.target, State::Unknown, "no reply came"));
            may_have_landed.push(earlier.is_some_and(|earlier| earlier.state == State::Unknown));
        }
        let applied = self.settlement.confirmed.apply_all(&steps).await;
        for (((case, step), applied), may_have_landed) in
            cases.into_iter().zip(&steps).zip(applied).zip(may_have_landed)
        {
            let (state, detail) = match applied {
                Applied::Done => (State::Done, format!("approved: {}", step.summary)),
                Applied::Unknown(why) => (State::Unknown, why),
                _ if may_have_landed => {
                    (State::Unknown, "an earlier try may have landed".to_owned())
                }
                Applied::Conflict | Applied::Gone => {
                    (State::NotDone, "it changed, and is judged again".to_owned())
                }
                Applied::Refused(why) => (State::NotDone, why),
            };
            if state == State::NotDone {
                self.escort.refund(case);
            }
            self.tell(step.target.to_string(), &detail);
            self.sent.insert(key(step), Outcome::new(&step.target, state, detail));
        }
    }

    /// Records what became of the approvals so far, and tells what is left and who is done.
    fn note(&mut self, audit: &Audit) {
        for ((name, uid), outcome) in &mut self.sent {
            let Some(csr) =
                audit.find(name).map(|case| case.csr).filter(|csr| csr.meta.uid == *uid)
            else {
                continue;
            };
            let (state, detail) = match csr.state {
                Issuance::Pending => continue,
                Issuance::Issued => (State::Done, "approved, and the certificate is issued"),
                Issuance::Approved => (State::Done, "approved, and not signed yet"),
                Issuance::Failed => (State::NotDone, "approved, but the signer refused"),
                Issuance::Denied => (State::NotDone, "someone denied it"),
            };
            *outcome = Outcome::new(csr.object(), state, detail);
        }
        let current =
            audit.pending().filter(|case| case.superseded_by.is_none() && self.escort.covers(case));
        let left = |case: &Case| {
            Some(Outcome::new(case.csr.object(), State::NotDone, self.escort.hold(case, audit)?))
        };
        self.left = current.filter_map(left).collect();

        let left = self
            .left
            .iter()
            .map(|outcome| (outcome.object.clone(), format!("left pending: {}", outcome.detail)));
        let done = self.escort.standings().filter(|(_, standing)| **standing == Standing::Done);
        let news: Vec<_> =
            left.chain(done.map(|(node, _)| (format!("node/{node}"), "done".to_owned()))).collect();
        news.into_iter().for_each(|(object, what)| self.tell(object, &what));
    }

    fn tell(&mut self, object: String, what: &str) {
        let line = format!("{object}: {what}");
        if self.told.insert((object, what.to_owned())) {
            Progress::say(&line);
        }
    }

    fn finish(
        self,
        ending: Option<String>,
        writer: &Writer,
        context: &Context,
    ) -> anyhow::Result<Exit> {
        let node = |(node, standing): (&str, &Standing)| {
            let (state, detail) = match standing {
                Standing::Done => (State::Done, "it has the certificates that it asked for"),
                Standing::Quiet => {
                    (State::Done, "it is reporting, and has asked for no serving certificate")
                }
                Standing::Waiting(why) => (State::NotDone, why.as_str()),
            };
            Outcome::new(format!("node/{node}"), state, detail)
        };
        let mut outcomes: Vec<Outcome> = self.escort.standings().map(node).collect();
        let sent: Vec<Outcome> = self.sent.into_values().collect();
        let (done, nodes) = (count_done(&outcomes), outcomes.len());
        let summary = format!(
            "{done} of {} done. Approved {}, and left {} pending.",
            text::count(nodes, "node"),
            text::count(count_done(&sent), "request"),
            self.left.len(),
        );
        let failure = match (ending, self.outage) {
            (Some(when), Some(why)) => Some(format!("the cluster could not be read {when}: {why}")),
            (Some(when), None) if done < nodes => {
                Some(format!("{} not done {when}", text::count(nodes - done, "node")))
            }
            _ => None,
        };
        outcomes.extend(
            sent.into_iter().chain(self.left.into_iter().take(left_shown(self.settlement.session))),
        );
        writer.finish(context, &summary, outcomes, failure)
    }
}
