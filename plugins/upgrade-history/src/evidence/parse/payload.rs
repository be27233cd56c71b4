//! The CVO's events and conditions about a release that it was asked to load.

use triage_health::object::Release;

use super::quoted::Cursor;
use super::{Risks, risks};

/// One such message.
#[derive(Debug, Clone, PartialEq)]
pub struct PayloadNews {
    pub(crate) release: Release,
    pub verdict: Verdict,
    pub risks: Risks,
    /// The text after the release.
    pub detail: String,
}

/// What became of the request.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Refused(Stage),
    /// The update started. The risks say what was bypassed or only warned.
    LetPass,
}

/// The step at which a request was refused.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The image could not be downloaded or unpacked.
    Download,
    /// Its signature could not be verified.
    Signature,
    /// It could not be loaded, or is not the version that was asked for.
    Payload,
    Preconditions,
}

pub(crate) fn is_reason(reason: &str) -> bool {
    stage(reason).is_some()
        || matches!(reason, "RetrievePayload" | "PreconditionWarn" | "PreconditionsForced")
}

fn stage(reason: &str) -> Option<Stage> {
    match reason {
        "RetrievePayloadFailed" => Some(Stage::Download),
        "LoadPayloadFailed" | "VerifyPayloadFailed" | "VerifyPayloadVersionFailed" => {
            Some(Stage::Payload)
        }
        "PreconditionBlock" | "PreconditionsFailed" => Some(Stage::Preconditions),
        _ => None,
    }
}

/// Reads an event's message. `None` if it shows no refusal, no force and no warning.
/// `PreconditionsPassed` gives `None`: it is sent after forcing too.
pub fn payload(reason: &str, message: &str) -> Option<PayloadNews> {
    if let Some(stage) = stage(reason) {
        return Some(refusal(stage, message));
    }
    let (release, detail) = release_and_detail(message).unwrap_or((Release::default(), message));
    let risks = match reason {
        "RetrievePayload" => Some(risks(message)).filter(Risks::shows_force)?,
        "PreconditionWarn" => risks(detail),
        "PreconditionsForced" => Risks { forced_through: true, ..risks(detail) },
        _ => return None,
    };
    Some(PayloadNews { release, verdict: Verdict::LetPass, risks, detail: detail.to_owned() })
}

/// Reads the message of a refusal, from an event or from a condition.
pub(crate) fn refusal(stage: Stage, message: &str) -> PayloadNews {
    let (release, detail) = release_and_detail(message).unwrap_or((Release::default(), message));
    let is_signature = stage == Stage::Download && detail.contains("cannot be verified");
    let verdict = Verdict::Refused(if is_signature { Stage::Signature } else { stage });
    PayloadNews { release, verdict, risks: risks(detail), detail: detail.to_owned() }
}

/// `… version="V" image="I" failure=DETAIL`
fn release_and_detail(message: &str) -> Option<(Release, &str)> {
    let mut cursor = Cursor(message);
    if cursor.until(" version=")?.contains('"') {
        return None;
    }
    let version = cursor.quoted()?;
    cursor.expect(" image=")?;
    let image = cursor.quoted()?;
    let _ = cursor.eat(" failure=") || cursor.eat(" failures=") || cursor.eat(": ");
    Some((Release { version, image }, cursor.0))
}
