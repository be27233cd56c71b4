//! `approve`.

use std::collections::BTreeSet;
use std::time::Duration;

use triage::write::{Decision, Outcome, State, Step, Target};
use triage::{Exit, Session, kind, text};

use super::permission::{self, Need};
use super::settle::Settlement;
use super::watch::Watch;
use super::{count_done, issuance, left_shown, shortfall};
use crate::args::ApproveArgs;
use crate::evidence::csr::{Round, State as Progress};
use crate::evidence::{Coverage, Evidence};
use crate::gather::{self, Inventories};
use crate::judge::Audit;
use crate::plan::approve::{self, Hold, Policy, Selection};
use crate::plan::escort::Escort;
use crate::plan::{self, Suggestions};

const WATCH_LIMIT: Duration = Duration::from_secs(30 * 60);
const SIGNER_LIMIT: Duration = Duration::from_secs(60);
const SECOND_ROUND: &str = "A serving request may follow from each node that got its client \
    certificate: run this again, or use --watch.";

pub async fn approve(args: &ApproveArgs, session: &Session) -> anyhow::Result<Exit> {
    let writer = session.writer(&args.write)?;
    let inventories = Inventories::read(&args.inventory)?;
    let (evidence, context) = gather::for_write(session, &inventories).await?;
    if let Some(why) = plan::unfit(&evidence) {
        return writer.refuse(&context, &why, Vec::new());
    }
    let audit = Audit::new(&evidence, &context);
    let policy = Policy {
        allow: args.allow,
        names: args.names.iter().cloned().collect(),
        nodes: args.nodes.clone(),
    };
    let mut selection = Selection::new(&audit, &policy);
    let mut hints = selection.hints(&policy, &Suggestions::new(&context, &evidence));
    if selection.taken.is_empty() && !selection.held.is_empty() {
        // No plan will be shown to say so.
        hints.splice(..0, plan::blind_spots(&evidence));
    }

    let obstacle = obstacle(session, &evidence, signers(&selection, args.watch)).await;
    if let Some(why) = obstacle.as_ref().filter(|_| !writer.is_dry_run()) {
        return writer.refuse(&context, why, permission::hints(audit.platform.is_openshift()));
    }
    let limit = args.timeout.unwrap_or(if args.watch { WATCH_LIMIT } else { SIGNER_LIMIT });
    let escort = args.watch.then(|| Escort::new(&audit, &policy, &mut selection));
    let mut plan = selection.plan(&evidence, &policy);
    plan.cautions.extend(
        escort.iter().flat_map(|escort| escort.terms(limit.try_into().unwrap_or_default())),
    );
    plan.cautions
        .extend(obstacle.map(|why| format!("Without --dry-run this would be refused: {why}.")));

    let Aside { mut results, left } = Aside::new(&audit, &policy, &selection);
    if let Some((_, refused)) =
        results.iter().find(|(_, outcome)| outcome.state != State::Done).filter(|_| args.watch)
    {
        return writer.refuse(
            &context,
            &format!("{} cannot be approved: {}", refused.object, refused.detail),
            hints,
        );
    }
    let mut approved = 0;
    if !plan.steps.is_empty() || args.watch {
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
            done: "approved",
        };
        if let Some(escort) = escort {
            return Watch::new(&settlement, escort).run(limit, &writer, &context).await;
        }
        let written = settlement
            .run(plan.steps, |at, now| approve::revise(selection.taken[at].0, now, &policy))
            .await;
        approved = written.iter().filter(|(_, outcome)| outcome.state == State::Done).count();
        let written =
            written.into_iter().map(|(Step { target, .. }, outcome)| (Some(target), outcome));
        results.splice(..0, written);
    }

    let waits = !args.no_wait && !writer.is_dry_run();
    if waits {
        let unsigned = results.iter_mut().filter(|(_, outcome)| outcome.state == State::Done);
        let unsigned =
            unsigned.filter_map(|(target, outcome)| Some((target.as_ref()?, outcome))).collect();
        issuance::wait(&session.cluster().await?, unsigned, limit).await;
    }
    let mut outcomes: Vec<Outcome> = results.into_iter().map(|(_, outcome)| outcome).collect();
    let is_node_refused = !policy.nodes.is_empty() && outcomes.is_empty() && !left.is_empty();
    let failure = shortfall(&outcomes, if waits { "issued" } else { "approved" })
        .or(is_node_refused.then(|| "no request of those nodes could be approved".to_owned()));
    let is_any_below = selection.held.iter().any(|(_, hold)| matches!(hold, Hold::Below(_)));
    let failure = match Coverage::of(&evidence.cluster_api_machines) {
        Coverage::Failed(why) if is_any_below => failure.or(Some(format!(
            "Cluster API's Machines may prove what was left, and are unknown: {why}"
        ))),
        _ => failure,
    };
    let summary = summary(approved, waits.then(|| count_done(&outcomes).min(approved)), &selection);
    let has_bootstrapped =
        approved > 0 && selection.taken.iter().any(|(case, _)| case.csr.is_bootstrap());
    let hints =
        has_bootstrapped.then(|| SECOND_ROUND.to_owned()).into_iter().chain(hints).collect();
    outcomes.extend(left.into_iter().take(left_shown(session)));
    writer.finish_with_hints(&context, &summary, outcomes, failure, hints)
}

/// The signers that this run needs, or that the run which it suggests would.
fn signers(selection: &Selection, is_watch: bool) -> BTreeSet<&'static str> {
    let rounds: Vec<Round> = match selection.taken.as_slice() {
        _ if is_watch => vec![Round::Client, Round::Serving],
        [] => {
            let within_reach = selection
                .held
                .iter()
                .filter(|(_, hold)| matches!(hold, Hold::Below(_) | Hold::Contested));
            within_reach.filter_map(|(case, _)| case.csr.round()).collect()
        }
        taken => taken.iter().filter_map(|(case, _)| case.csr.round()).collect(),
    };
    rounds.into_iter().map(Round::signer).collect()
}

/// Rights that this user lacks. Without the Nodes, an impostor looks like a new host.
async fn obstacle(
    session: &Session,
    evidence: &Evidence,
    signers: BTreeSet<&str>,
) -> Option<String> {
    let nodes = Coverage::of(&evidence.nodes);
    let blind = nodes.gap().filter(|_| session.is_live() && !signers.is_empty());
    let blind = blind.map(|why| format!("which Nodes exist is unknown ({why})"));
    let lacking = permission::lacking(session, Need::Decide(signers)).await;
    lacking.into_iter().chain(blind).reduce(|first, second| format!("{first}; and {second}"))
}

/// The requests that get no write.
struct Aside {
    /// Those given by name, which count toward the exit code, each with its target if it awaits the signer.
    results: Vec<(Option<Target>, Outcome)>,
    /// The others that were held back, but for the superseded.
    left: Vec<Outcome>,
}

impl Aside {
    fn new(audit: &Audit, policy: &Policy, selection: &Selection) -> Self {
        let not_done =
            |name: &str, why: &str| Outcome::new(format!("csr/{name}"), State::NotDone, why);
        let held = selection
            .held
            .iter()
            .filter(|(_, hold)| *hold != Hold::Superseded || !policy.names.is_empty());
        let held = held.map(|(case, hold)| not_done(case.csr.name(), &hold.explain(case)));
        if policy.names.is_empty() {
            return Self { results: Vec::new(), left: held.collect() };
        }
        let unselected = |name: &String| {
            let Some(case) = audit.find(name) else {
                return Some((None, not_done(name, "there is no such request")));
            };
            let already = |detail| Outcome::new(case.csr.object(), State::Done, detail);
            match case.csr.state {
                _ if !policy.covers(case) => {
                    Some((None, not_done(name, "it is not of a node given with --node")))
                }
                Progress::Pending => None,
                Progress::Issued => Some((None, already("it was issued already"))),
                Progress::Approved => Some((
                    Some(Target::new(&kind::CSR, &case.csr.meta)),
                    already("it was approved already"),
                )),
                state => Some((None, not_done(name, &format!("it is {}", state.name())))),
            }
        };
        let results =
            policy.names.iter().filter_map(unselected).chain(held.map(|outcome| (None, outcome)));
        Self { results: results.collect(), left: Vec::new() }
    }
}

fn summary(approved: usize, issued: Option<usize>, selection: &Selection) -> String {
    let done = match (approved, selection.taken.len(), issued) {
        (0, 0, _) => "Nothing to approve".to_owned(),
        (_, planned, _) if approved < planned => {
            format!("Approved {approved} of {}", text::count(planned, "request"))
        }
        (.., Some(issued)) => {
            format!("Approved {}, {issued} issued", text::count(approved, "request"))
        }
        (.., None) => format!("Approved {}", text::count(approved, "request")),
    };
    match selection.left() {
        Some(left) => format!("{done}. Left pending: {left}."),
        None => format!("{done}."),
    }
}
