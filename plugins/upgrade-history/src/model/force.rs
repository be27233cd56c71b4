//! Whether an update was forced, and which checks force bypassed.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{ClusterOperator, ClusterVersion, Status};

use super::blockers::{self, PRECONDITION};
use super::position::{Hop, Outcome, Position};
use super::precondition::{FailedPrecondition, failed_by_hop};
use super::requests::Request;
use crate::evidence::parse::{Precondition, Risks, risks};
use crate::evidence::snapshots::{EntrySnapshots, stood_at_start};
use crate::evidence::{UPGRADEABLE, release};

/// All that is known of one entry.
pub struct ForceEvidence<'a> {
    pub position: Position<'a>,
    pub version: &'a ClusterVersion,
    pub operators: &'a [&'a ClusterOperator],
    pub is_hosted: bool,
    /// A hosted cluster's force annotation names its image.
    pub is_annotated: bool,
    pub snapshots: EntrySnapshots,
    /// What the CVO's events say that it accepted.
    pub event_risks: Vec<&'a Risks>,
    pub logged_force: bool,
    pub request: Option<&'a Request>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Forced {
    Yes,
    No,
    Unknown,
}

/// Why an update counts as forced, as not forced, or as unknown.
#[derive(Debug, Clone, PartialEq)]
pub enum ForceReason {
    InAcceptedRisks,
    InEvent,
    InAuditLog { user: String, at: Timestamp },
    InSpec,
    InAnnotation,
    InLog,
    ImageByTag,
    Unverified,

    Install,
    OnlyWarnings,
    AuditedWithoutForce,
    RecordedWithoutForce,
    Refused,

    VerifiedWithNoRecord,
    VerifiedNotSet,
    Hosted,
    OwnImage,
    MayBeRefused,
    From4_6,
}

impl ForceReason {
    pub fn forced(&self) -> Forced {
        use ForceReason::*;
        match self {
            InAcceptedRisks
            | InEvent
            | InAuditLog { .. }
            | InSpec
            | InAnnotation
            | InLog
            | ImageByTag
            | Unverified => Forced::Yes,
            Install | OnlyWarnings | AuditedWithoutForce | RecordedWithoutForce | Refused => {
                Forced::No
            }
            VerifiedWithNoRecord | VerifiedNotSet | Hosted | OwnImage | MayBeRefused | From4_6 => {
                Forced::Unknown
            }
        }
    }

    pub fn is_inferred(&self) -> bool {
        matches!(self, Self::ImageByTag | Self::Unverified)
    }
}

/// A blocking precondition that force bypassed.
pub struct Waiver {
    pub precondition: FailedPrecondition,
    pub is_inferred: bool,
}

pub struct Force {
    pub reason: ForceReason,
    pub signature_waived: Option<bool>,
    pub waived: Vec<Waiver>,
    /// False if more may have been bypassed.
    pub is_complete: bool,
    /// What was stated, less the preconditions that are in `waived`.
    pub risks: Risks,
}

pub fn judge(evidence: &ForceEvidence) -> Force {
    let recorded = risks(&evidence.snapshots.accepted_risks);
    let mut stated = with_events(recorded.clone(), &evidence.event_risks);
    let reason =
        stated_force(evidence, &recorded, &stated).unwrap_or_else(|| inferred_force(evidence));
    let forced = reason.forced();

    let was_forced_through = stated.forced_through;
    let mut waived: Vec<Waiver> = (stated.preconditions)
        .extract_if(.., |precondition| was_forced_through && precondition.can_block())
        .map(|failed| Waiver {
            precondition: FailedPrecondition::Quoted(failed),
            is_inferred: false,
        })
        .collect();
    let is_complete = forced == Forced::No
        || recorded.is_understood()
        || !waived.is_empty()
        || would_have_recorded(evidence);
    if forced == Forced::Yes && !is_complete {
        let likely = likely_waived(evidence).into_iter();
        waived.extend(likely.map(|precondition| Waiver { precondition, is_inferred: true }));
    }
    let verified = evidence.position.entry().verified;
    let signature_waived = if stated.signature_waived.is_some() {
        Some(true)
    } else if verified == Some(true) || forced == Forced::No || recorded.is_understood() {
        Some(false)
    } else if verified == Some(false) && forced == Forced::Yes {
        unverified_without_force(evidence).is_none().then_some(true)
    } else {
        None
    };
    Force { reason, signature_waived, waived, is_complete, risks: stated }
}

/// Adds what only the events state.
fn with_events(mut stated: Risks, events: &[&Risks]) -> Risks {
    for event in events {
        stated.forced_through |= event.forced_through;
        stated.signature_waived = stated.signature_waived.or(event.signature_waived.clone());
        for precondition in &event.preconditions {
            if !stated.preconditions.iter().any(|known| known.name == precondition.name) {
                stated.preconditions.push(precondition.clone());
            }
        }
    }
    stated
}

fn stated_force(evidence: &ForceEvidence, recorded: &Risks, stated: &Risks) -> Option<ForceReason> {
    let asked = evidence.request.and_then(|request| Some((request, request.force?)));
    let is_verified = evidence.position.entry().verified == Some(true);
    Some(if recorded.shows_force() {
        ForceReason::InAcceptedRisks
    } else if stated.shows_force() {
        ForceReason::InEvent
    } else if evidence.position.is_install() {
        ForceReason::Install
    } else if let Some((request, true)) = asked {
        ForceReason::InAuditLog { user: request.user.clone(), at: request.at }
    } else if evidence.snapshots.spec_forced {
        ForceReason::InSpec
    } else if evidence.is_annotated {
        ForceReason::InAnnotation
    } else if evidence.logged_force {
        ForceReason::InLog
    } else if recorded.is_understood() {
        ForceReason::OnlyWarnings
    } else if is_verified && asked.is_some() {
        ForceReason::AuditedWithoutForce
    } else if is_verified && evidence.snapshots.accepted_unforced {
        ForceReason::RecordedWithoutForce
    } else if evidence.position.outcome() == Outcome::Refused {
        ForceReason::Refused
    } else {
        return None;
    })
}

fn inferred_force(evidence: &ForceEvidence) -> ForceReason {
    let entry = evidence.position.entry();
    match (entry.verified, unverified_without_force(evidence)) {
        (Some(true), _) => ForceReason::VerifiedWithNoRecord,
        (None, _) => ForceReason::VerifiedNotSet,
        (Some(false), Some(exception)) => exception,
        (Some(false), None) if release::digest(&entry.image).is_none() => ForceReason::ImageByTag,
        (Some(false), None) => ForceReason::Unverified,
    }
}

/// The ways in which an update other than the install is unverified with no force.
fn unverified_without_force(evidence: &ForceEvidence) -> Option<ForceReason> {
    let position = evidence.position;
    let entry = position.entry();
    // Where pruning dropped the entry before, its own version is the nearest clue.
    let old = position.old_version().or_else(|| release::parse(&entry.version));
    if evidence.is_hosted {
        Some(ForceReason::Hosted)
    } else if position.is_own_image() {
        Some(ForceReason::OwnImage)
    } else if position.may_be_refused() {
        Some(ForceReason::MayBeRefused)
    } else if old.is_some_and(|old| release::series(&old) == (4, 6))
        && release::digest(&entry.image).is_some()
    {
        Some(ForceReason::From4_6)
    } else {
        None
    }
}

/// From 4.12, a bypassed check stays in acceptedRisks for as long as the same image is requested.
fn would_have_recorded(evidence: &ForceEvidence) -> bool {
    let (entry, request) =
        (evidence.position.entry(), evidence.version.spec.desired_update.as_ref());
    evidence.position.is_newest()
        && entry.verified == Some(true)
        && evidence.snapshots.accepted_risks.is_empty()
        && evidence.position.old_version().is_some_and(|old| release::series(&old) >= (4, 12))
        && request.is_some_and(|request| release::matches(&request.release, entry))
}

/// The preconditions that must have failed, by the state of the cluster when the update began.
fn likely_waived(evidence: &ForceEvidence) -> Vec<FailedPrecondition> {
    let (position, entry) = (evidence.position, evidence.position.entry());
    let (Some(from), Some(to)) = (position.old_version(), release::parse(&entry.version)) else {
        return Vec::new();
    };
    if position.is_own_image()
        || position.hop() == Hop::Unknown
        || position.outcome() == Outcome::Refused
    {
        return Vec::new();
    }
    let previous = position.older().and_then(Position::old_version);
    let mut waived = Vec::from_iter(failed_by_hop(&from, &to, previous.as_ref()));
    let of_operators = (evidence.operators.iter())
        .filter_map(|operator| operator.when(UPGRADEABLE, Status::False))
        .find(|condition| stood_at_start(condition, entry));
    if let Some(condition) = evidence.snapshots.not_upgradeable.as_ref().or(of_operators)
        && (matches!(position.hop(), Hop::Minor | Hop::Major)
            || blockers::is_minor_only(&condition.reason, Some(&from)) != Some(true))
    {
        waived.push(FailedPrecondition::Quoted(Precondition {
            name: PRECONDITION.to_owned(),
            reason: condition.reason.clone(),
            message: condition.message.clone(),
        }));
    }
    waived
}
