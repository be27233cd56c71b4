//! `deny` and `prune`, which take requests out of the running.

use std::collections::BTreeSet;

use triage::write::{Decision, Outcome, State};
use triage::{Exit, Session, text};

use super::permission::{self, Need};
use super::settle::Settlement;
use super::{count_done, shortfall};
use crate::args::{DenyArgs, PruneArgs};
use crate::evidence::csr::State as Progress;
use crate::gather::{self, Inventories};
use crate::judge::Audit;
use crate::plan::{self, Suggestions};

pub async fn deny(args: &DenyArgs, session: &Session) -> anyhow::Result<Exit> {
    let writer = session.writer(&args.write)?;
    let inventories = Inventories::read(&args.inventory)?;
    let (evidence, context) = gather::for_write(session, &inventories).await?;
    if let Some(missing) = evidence.csrs.missing() {
        return writer.refuse(&context, &missing.to_string(), Vec::new());
    }
    let audit = Audit::new(&evidence, &context);
    let (mut cases, mut outcomes) = (Vec::new(), Vec::new());
    for name in BTreeSet::from_iter(&args.names) {
        let outcome = |state, detail: &str| Outcome::new(format!("csr/{name}"), state, detail);
        match audit.find(name).map(|case| (case, case.csr.state)) {
            Some((case, Progress::Pending)) => cases.push(case),
            Some((_, Progress::Denied)) => {
                outcomes.push(outcome(State::Done, "it was denied already"))
            }
            Some((_, state)) => outcomes
                .push(outcome(State::NotDone, &format!("it is {}, which is final", state.name()))),
            None => outcomes.push(outcome(State::NotDone, "there is no such request")),
        }
    }

    if !cases.is_empty() {
        let signers = cases.iter().map(|case| case.csr.signer.as_str()).collect();
        if !writer.is_dry_run()
            && let Some(why) = permission::lacking(session, Need::Decide(signers)).await
        {
            return writer.refuse(&context, &why, permission::hints(audit.platform.is_openshift()));
        }
        let message = args.message.as_deref();
        let plan = plan::deny::plan(&cases, &audit, message);
        let confirmed = match writer.confirm(&plan, &context).await? {
            Decision::Go(confirmed) => confirmed,
            Decision::Stop(exit) => return Ok(exit),
        };
        let settlement = Settlement {
            session,
            inventories: &inventories,
            confirmed: &confirmed,
            evidence: &evidence,
            // A denial rests on the name alone, and the write is pinned to it.
            is_plan_stale: false,
            done: "denied",
        };
        let written = settlement
            .run(plan.steps.clone(), |at, now| plan::deny::revise(&plan.steps[at], now, message))
            .await;
        outcomes.splice(..0, written.into_iter().map(|(_, outcome)| outcome));
    }
    let summary =
        format!("{} of {} denied.", count_done(&outcomes), text::count(outcomes.len(), "request"));
    let failure = shortfall(&outcomes, "denied");
    writer.finish(&context, &summary, outcomes, failure)
}

pub async fn prune(args: &PruneArgs, session: &Session) -> anyhow::Result<Exit> {
    let writer = session.writer(&args.write)?;
    let inventories = Inventories::read(&args.inventory)?;
    let (evidence, context) = gather::for_write(session, &inventories).await?;
    if let Some(why) = plan::unfit(&evidence) {
        return writer.refuse(&context, &why, Vec::new());
    }
    let audit = Audit::new(&evidence, &context);
    let plan = plan::prune::plan(&audit, &evidence, &args.nodes);
    let mut outcomes = Vec::new();
    if !plan.steps.is_empty() {
        if !writer.is_dry_run()
            && let Some(why) = permission::lacking(session, Need::Delete).await
        {
            return writer.refuse(&context, &why, permission::hints(audit.platform.is_openshift()));
        }
        let confirmed = match writer.confirm(&plan, &context).await? {
            Decision::Go(confirmed) => confirmed,
            Decision::Stop(exit) => return Ok(exit),
        };
        let settlement = Settlement {
            session,
            inventories: &inventories,
            confirmed: &confirmed,
            evidence: &evidence,
            is_plan_stale: !args.write.yes,
            done: "deleted",
        };
        let written = settlement
            .run(plan.steps.clone(), |at, now| plan::prune::revise(&plan.steps[at], now))
            .await;
        outcomes.extend(written.into_iter().map(|(_, outcome)| outcome));
    }

    let deleted: BTreeSet<&str> = (plan.steps.iter().zip(&outcomes))
        .filter(|(_, outcome)| outcome.state == State::Done)
        .map(|(step, _)| step.target.name.as_str())
        .collect();
    let kept = || audit.cases.iter().filter(|case| !deleted.contains(case.csr.name()));
    let mut summary = match plan.steps.len() {
        0 => "Nothing to prune.".to_owned(),
        _ => format!(
            "Deleted {}, leaving {} pending.",
            text::count(deleted.len(), "request"),
            kept().filter(|case| case.csr.is_pending()).count()
        ),
    };
    if let (Some(true), Some(limit)) = (audit.backlog.is_halted, audit.backlog.limit) {
        let counted =
            kept().filter(|case| audit.backlog.counting.counts(case.csr, audit.now)).count();
        let state = if counted > limit { "stays halted" } else { "is no longer halted" };
        summary +=
            &format!(" The approver {state}: it counts {counted}, and its limit is {limit}.");
    }
    let is_any_waiting = kept().any(|case| case.csr.is_pending() && case.verdict().is_approvable());
    let hints = is_any_waiting.then(|| Suggestions::new(&context, &evidence).plugin(["approve"]));
    let failure = shortfall(&outcomes, "deleted");
    writer.finish_with_hints(&context, &summary, outcomes, failure, hints.into_iter().collect())
}
