//! Signed, forced and waived: three facts about an update, each with its own evidence.

use triage::object::Status;
use triage::text;

use super::blockers::{self, PRECONDITION};
use super::gate;
use super::report::{Forced, Hop, Outcome, Request, Waiver};
use super::updates::Place;
use crate::objects::{ClusterOperator, ClusterVersion, UPGRADEABLE};
use crate::parse::{Precondition, Risks, risks};
use crate::release;
use crate::remembered::{Memory, stood_at_start};

/// All that is known of one entry.
pub struct Case<'a> {
    pub place: Place<'a>,
    pub version: &'a ClusterVersion,
    pub operators: &'a [&'a ClusterOperator],
    pub is_hosted: bool,
    pub memory: Memory,
    /// What the version operator's events say that it let pass.
    pub news: Vec<&'a Risks>,
    pub logged_force: bool,
    pub request: Option<&'a Request>,
}

pub struct Judgement {
    pub forced: Forced,
    pub because: String,
    pub is_inferred: bool,
    pub signature_waived: Option<bool>,
    pub waived: Vec<Waiver>,
    pub is_complete: bool,
    /// What was stated, less the preconditions that are in `waived`.
    pub risks: Risks,
}

pub fn judge(case: &Case) -> Judgement {
    let recorded = risks(&case.memory.accepted_risks);
    let mut stated = recorded.clone();
    for news in &case.news {
        stated.forced_through |= news.forced_through;
        stated.signature_waived = stated.signature_waived.or(news.signature_waived.clone());
        for precondition in &news.preconditions {
            if !stated.preconditions.iter().any(|known| known.name == precondition.name) {
                stated.preconditions.push(precondition.clone());
            }
        }
    }
    let (forced, because, is_inferred) = match stated_force(case, &recorded, &stated) {
        Some((forced, because)) => (forced, because, false),
        None => {
            let (forced, because) = inferred_force(case);
            (forced, because.to_owned(), forced != Forced::Unknown)
        }
    };

    let was_forced_through = stated.forced_through;
    let mut waived: Vec<Waiver> = (stated.preconditions)
        .extract_if(.., |precondition| was_forced_through && precondition.can_block())
        .map(|precondition| Waiver { precondition, inferred: false })
        .collect();
    let is_complete = forced == Forced::No
        || recorded.is_understood()
        || !waived.is_empty()
        || would_have_recorded(case);
    if forced == Forced::Yes && !is_complete {
        let likely = likely_waived(case).into_iter();
        waived.extend(likely.map(|precondition| Waiver { precondition, inferred: true }));
    }
    let signature_waived = match (case.place.entry().verified, forced) {
        _ if stated.signature_waived.is_some() => Some(true),
        (Some(true), _) | (_, Forced::No) => Some(false),
        _ if recorded.is_understood() => Some(false),
        (Some(false), Forced::Yes) if unverified_without_force(case).is_none() => Some(true),
        _ => None,
    };
    Judgement { forced, because, is_inferred, signature_waived, waived, is_complete, risks: stated }
}

fn stated_force(case: &Case, recorded: &Risks, stated: &Risks) -> Option<(Forced, String)> {
    let yes = |because: &str| Some((Forced::Yes, because.to_owned()));
    let no = |because: &str| Some((Forced::No, because.to_owned()));
    let asked = case.request.and_then(|request| Some((request, request.force?)));
    let is_verified = case.place.entry().verified == Some(true);
    if recorded.shows_force() {
        yes("its acceptedRisks says so")
    } else if stated.shows_force() {
        yes("an event of the version operator says so")
    } else if case.place.is_install() {
        no("it is the install")
    } else if let Some((request, true)) = asked {
        let (user, at) = (&request.user, text::time(request.at));
        yes(&format!("the audit log shows {user} asking for force at {at}"))
    } else if case.memory.spec_forced {
        yes(
            "spec.desiredUpdate.force was true for it, though that may have been set after it began",
        )
    } else if case.logged_force {
        yes("the version operator's log shows it loaded with force=true")
    } else if recorded.is_understood() {
        no("its acceptedRisks names nothing that needed force")
    } else if is_verified && asked.is_some() {
        no("the audit log shows a request without force")
    } else if is_verified && case.memory.accepted_unforced {
        no("the ledger shows it accepted without force")
    } else if case.place.outcome() == Outcome::Refused {
        no("it is refused, and the spec does not ask for force")
    } else {
        None
    }
}

fn inferred_force(case: &Case) -> (Forced, &'static str) {
    let is_by_tag = release::digest(&case.place.entry().image).is_none();
    match (case.place.entry().verified, unverified_without_force(case)) {
        (Some(true), _) => (
            Forced::Unknown,
            "its signature was verified, and no record of force or its absence is left",
        ),
        (None, _) => (Forced::Unknown, "the entry does not say whether it was verified"),
        (_, Some(exception)) => (Forced::Unknown, exception),
        _ if is_by_tag => (Forced::Yes, "its image is named by tag, which only force lets pass"),
        _ => (Forced::Yes, "it is unverified and not the install, which only force lets pass"),
    }
}

/// The ways in which an update other than the install is unverified with no force.
fn unverified_without_force(case: &Case) -> Option<&'static str> {
    let place = case.place;
    let entry = place.entry();
    // Where pruning dropped the entry before, its own version is the nearest clue.
    let judge = place.judge().or_else(|| release::parse(&entry.version));
    if case.is_hosted {
        Some("a hosted control plane verifies none of its updates")
    } else if place.is_own_image() {
        Some("the version operator does not verify the release that it already runs")
    } else if place.may_be_refused() {
        Some("up to early 4.10 a refused request left an unverified entry too")
    } else if judge.is_some_and(|judge| release::series(&judge) == (4, 6))
        && release::digest(&entry.image).is_some()
    {
        Some("the version operator of 4.6 could exit without saving that it had verified an update")
    } else {
        None
    }
}

/// From 4.12 a waiver stays in acceptedRisks for as long as the same image is requested.
fn would_have_recorded(case: &Case) -> bool {
    let (entry, request) = (case.place.entry(), case.version.spec.desired_update.as_ref());
    case.place.is_newest()
        && entry.verified == Some(true)
        && case.memory.accepted_risks.is_empty()
        && case.place.judge().is_some_and(|judge| release::series(&judge) >= (4, 12))
        && request.is_some_and(|request| request.release.names(entry))
}

/// The preconditions that must have failed, by the state of the cluster when the update began.
fn likely_waived(case: &Case) -> Vec<Precondition> {
    let (place, entry) = (case.place, case.place.entry());
    let (Some(from), Some(to)) = (place.judge(), release::parse(&entry.version)) else {
        return Vec::new();
    };
    if place.is_own_image() || place.hop() == Hop::Unknown || place.outcome() == Outcome::Refused {
        return Vec::new();
    }
    let previous = place.older().and_then(Place::judge);
    let mut waived = gate::failed_by_hop(&from, &to, previous.as_ref());
    let of_operators = (case.operators.iter())
        .filter_map(|operator| operator.when(UPGRADEABLE, Status::False))
        .find(|condition| stood_at_start(condition, entry));
    if let Some(condition) = case.memory.not_upgradeable.as_ref().or(of_operators)
        && (place.hop() == Hop::Minor
            || blockers::is_minor_only(&condition.reason, Some(&from)) != Some(true))
    {
        waived.push(Precondition {
            name: PRECONDITION.to_owned(),
            reason: condition.reason.clone(),
            message: condition.message.to_string(),
        });
    }
    waived
}
