//! The words for the model's types, which findings, reports and pages share.

use jiff::{SignedDuration, Timestamp};
use triage_health::Subject;
use triage_text as text;

use crate::evidence::parse::{Precondition, Stage};
use crate::model::blockers::{Blocker, CVO, Cause};
use crate::model::force::ForceReason;
use crate::model::hosted::Hosted;
use crate::model::inputs::BadLines;
use crate::model::pools::PoolState;
use crate::model::precondition::FailedPrecondition;
use crate::model::progress::OperatorState;
use crate::model::requests::Request;
use crate::model::updates::{Hop, Update};
use triage_health::Moment;

pub const VERSION_OBJECT: &str = "clusterversion/version";

/// What a finding about a release is about.
pub fn object(release: &str) -> String {
    format!("update/{release}")
}

/// `the update to 4.18.5`.
pub fn update(update: &Update) -> String {
    let what = if update.hop == Hop::Install { "install of" } else { "update to" };
    format!("the {what} {}", update.label())
}

pub fn operator_object(operator: &str) -> String {
    match operator {
        CVO => VERSION_OBJECT.to_owned(),
        name => format!("clusteroperator/{name}"),
    }
}

/// The ClusterVersion, or what stands for it on a management cluster.
pub fn version_object(hosted: Option<&Hosted>) -> String {
    hosted.map_or(VERSION_OBJECT.to_owned(), |hosted| format!("{}/{}", hosted.kind(), hosted.id()))
}

/// workload-trace has the same subject for it, whichever of its two kinds was read.
pub fn hosted_subject(hosted: &Hosted) -> Subject {
    Subject::Object(format!("hostedcluster/{}", hosted.id()))
}

pub fn pool_object(pool: &PoolState) -> String {
    let kind = if pool.namespace.is_some() { "nodepool" } else { "machineconfigpool" };
    format!("{kind}/{}", pool.name)
}

/// A headline as a sentence. A name at its start keeps its spelling.
pub fn sentence(headline: &str) -> String {
    let words =
        ["the", "all", "node", "pool", "pools", "operator", "operators", "budget", "hosted", "an"];
    text::sentence(headline, &words)
}

/// The time since then, if it is known and at least a second.
pub fn lasting(since: Option<Timestamp>, now: Moment) -> Option<String> {
    let age = since.map(|since| now.age(since)).filter(|age| age.as_secs() > 0)?;
    Some(text::duration(age))
}

/// `a has been NotReady for 35m`, or `a is NotReady`.
pub fn has_been(who: &str, state: &str, since: Option<Timestamp>, now: Moment) -> String {
    match lasting(since, now) {
        Some(age) => format!("{who} has been {state} for {age}"),
        None => format!("{who} is {state}"),
    }
}

pub fn force_reason(reason: &ForceReason) -> String {
    let words = match reason {
        ForceReason::InAcceptedRisks => "acceptedRisks in the history shows force",
        ForceReason::InEvent => "an event of the cluster-version operator shows force",
        ForceReason::InAuditLog { user, at } => {
            return format!(
                "the audit log shows that {user} requested force at {}",
                text::time(*at)
            );
        }
        ForceReason::InSpec => {
            "spec.desiredUpdate.force was true, but may have been set after the update started"
        }
        ForceReason::InAnnotation => {
            "the annotation hypershift.openshift.io/force-upgrade-to names its image"
        }
        ForceReason::InLog => "the cluster-version operator's log shows force=true",
        ForceReason::ImageByTag => "the image is named by tag, and such an update needs force",
        ForceReason::Unverified => "the signature was not verified, and such an update needs force",
        ForceReason::Install => "this is the install",
        ForceReason::OnlyWarnings => "acceptedRisks in the history lists nothing that needs force",
        ForceReason::AuditedWithoutForce => "the audit log shows a request without force",
        ForceReason::RecordedWithoutForce => "the ledger shows that it was accepted without force",
        ForceReason::Refused => "the update is refused, and the spec does not set force",
        ForceReason::VerifiedWithNoRecord => {
            "the signature was verified, and nothing records whether force was set"
        }
        ForceReason::VerifiedNotSet => {
            "the history does not say whether the signature was verified"
        }
        ForceReason::Hosted => "a hosted control plane never verifies signatures",
        ForceReason::OwnImage => "the cluster does not verify a release that it already runs",
        ForceReason::MayBeRefused => {
            "up to early 4.10, a refused request also left an unverified entry"
        }
        ForceReason::From4_6 => "4.6 sometimes failed to record that it had verified an update",
    };
    words.to_owned()
}

/// With the name and reason that the CVO would give.
pub fn precondition(failed: &FailedPrecondition) -> Precondition {
    let (name, reason, message) = match failed {
        FailedPrecondition::Quoted(precondition) => return precondition.clone(),
        FailedPrecondition::Rollback { from, to } => {
            ("ClusterVersionRollback", "LowDesiredVersion", format!("{to} is older than {from}"))
        }
        FailedPrecondition::GiantHop { from, to } => (
            "ClusterVersionGiantHop",
            if to.major > from.major {
                "MajorVersionUpdate"
            } else {
                "MultipleMinorVersionsUpdate"
            },
            format!("{to} is more than one minor version newer than {from}"),
        ),
    };
    Precondition { name: name.to_owned(), reason: reason.to_owned(), message }
}

pub fn precondition_line(failed: &Precondition) -> String {
    format!("{} ({}): {}", failed.name, failed.reason, text::one_line(&failed.message))
}

pub fn blocker_message(blocker: &Blocker) -> String {
    match &blocker.cause {
        Cause::Quoted(message) => message.clone(),
        Cause::Unmanaged(overrides) => {
            let names: Vec<_> = overrides
                .iter()
                .map(|component| format!("{} {}", component.kind, component.name))
                .collect();
            format!("spec.overrides marks these as unmanaged: {}", names.join(", ").trim_end())
        }
    }
}

pub fn blocker_line(blocker: &Blocker) -> String {
    let (since, message) = (since(blocker.since), text::one_line(&blocker_message(blocker)));
    format!("{} has Upgradeable=False{since} ({}): {message}", blocker.operator, blocker.reason)
}

pub fn operator_state(state: OperatorState) -> &'static str {
    match state {
        OperatorState::NotAvailable => "not Available",
        OperatorState::Degraded => "Degraded",
        OperatorState::Progressing => "Progressing",
    }
}

pub fn bad_lines(lines: &BadLines) -> String {
    match lines {
        BadLines::Ledger(numbers) => {
            let numbers: Vec<String> = numbers.iter().map(usize::to_string).collect();
            let count = text::count(numbers.len(), "line");
            format!("{count} could not be read (line {})", text::some_of(&numbers, 5))
        }
        BadLines::Audit(count) => format!(
            "{} about the ClusterVersion could not be read; each line must be one JSON record",
            text::count(*count, "line")
        ),
        BadLines::NoTime(count) => {
            format!("no timestamp was found on {}", text::count(*count, "status line"))
        }
        BadLines::NoYear => "the timestamps have no year, so the last 12 months are assumed; set \
                             --now, or use `logs --timestamps`"
            .to_owned(),
    }
}

pub fn stage(stage: Stage) -> &'static str {
    match stage {
        // The pod that unpacks it may also have run, and failed.
        Stage::Download => "the release could not be retrieved",
        Stage::Signature => "the signature could not be verified",
        Stage::Payload => "the payload could not be loaded",
        Stage::Preconditions => "a precondition failed",
    }
}

pub fn request(request: &Request) -> String {
    let mut words = request.user.clone();
    if let Some(user) = &request.impersonated_user {
        words += &format!(" as {user}");
    }
    words += &format!(" at {}", text::time(request.at));
    if let Some(program) = request.user_agent.split(' ').next()
        && !program.is_empty()
    {
        words += &format!(" with {program}");
    }
    if request.inferred {
        words += " (inferred from the time, because the audit log has no request body)";
    }
    words
}

/// A length of time in seconds.
pub fn length(seconds: f64) -> String {
    match (seconds * 1000.0).round() as i64 {
        0 => "under 1s".to_owned(),
        millis => text::duration(SignedDuration::from_millis(millis)),
    }
}

pub fn time_or_unknown(at: Option<Timestamp>) -> String {
    at.map_or("unknown".to_owned(), text::time)
}

/// ` since TIME`, or nothing.
pub fn since(at: Option<Timestamp>) -> String {
    at.map(|at| format!(" since {}", text::time(at))).unwrap_or_default()
}
