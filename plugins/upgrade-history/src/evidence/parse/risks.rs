//! The CVO's record of what it accepted: `acceptedRisks`, and the same text in its
//! events and conditions.

use super::quoted::Cursor;

const SIGNATURE_FORCED: &str =
    " cannot be verified, but continuing anyway because the update was forced: ";
const FORCED_THROUGH: &str = "Forced through blocking failures: ";
const SEVERAL: &str = "Multiple precondition checks failed:";
const PRECONDITION: &str = "Precondition \"";

/// What one such text says.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Risks {
    /// Why the signature check failed, if force bypassed it.
    pub signature_waived: Option<String>,
    /// Force bypassed a blocking precondition. The list may also hold warnings.
    pub forced_through: bool,
    pub preconditions: Vec<Precondition>,
    /// Risks that the administrator accepted by name, which is not force.
    pub accepted: Vec<String>,
}

/// A check before an update, which failed.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
pub struct Precondition {
    /// Such as `ClusterVersionUpgradeable`.
    #[serde(rename = "precondition")]
    pub name: String,
    pub reason: String,
    pub message: String,
}

impl Risks {
    pub(crate) fn shows_force(&self) -> bool {
        self.forced_through || self.signature_waived.is_some()
    }

    pub(crate) fn is_understood(&self) -> bool {
        *self != Self::default()
    }
}

impl Precondition {
    /// Whether this failure stops an update that is not forced. The others are warnings.
    pub(crate) fn can_block(&self) -> bool {
        let is_warning = self.name == "ClusterVersionRecommendedUpdate"
            || self.reason == "InvalidCurrentVersion"
            || self.reason.ends_with("VersionClusterUpdateInProgress")
            || (self.message.starts_with("Retarget from ")
                && self.message.contains(" is not blocked by "));
        !is_warning
    }
}

/// Reads the text's three optional parts: the signature, the preconditions, and accepted risks.
pub fn risks(text: &str) -> Risks {
    let text = text.trim();
    let (text, accepted) = split_accepted(text).unwrap_or((text, Vec::new()));
    let (signature, checks) = text.split_at(start_of_checks(text));
    let signature_waived = waived_signature(signature).map(str::to_owned);
    let mut checks = Cursor(checks);
    let forced_through = checks.eat(FORCED_THROUGH);
    // A message has bullets of its own, so only this whole opening separates two failures.
    let preconditions = if checks.eat(SEVERAL) {
        checks.0.split("\n* Precondition \"").skip(1).filter_map(precondition).collect()
    } else {
        checks.0.strip_prefix(PRECONDITION).and_then(precondition).into_iter().collect()
    };
    Risks { signature_waived, forced_through, preconditions, accepted }
}

fn start_of_checks(text: &str) -> usize {
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        if [FORCED_THROUGH, SEVERAL, PRECONDITION].iter().any(|start| line.starts_with(start)) {
            break;
        }
        at += line.len();
    }
    at
}

fn waived_signature(text: &str) -> Option<&str> {
    let (_, error) = text.strip_prefix("Target release version=")?.split_once(SIGNATURE_FORCED)?;
    Some(error.lines().next().unwrap_or_default())
}

/// `NAME" failed because of "REASON": MESSAGE`, or in the oldest form `NAME" failed: MESSAGE`.
fn precondition(text: &str) -> Option<Precondition> {
    let mut cursor = Cursor(text);
    let name = cursor.until("\" failed")?.to_owned();
    let reason = if cursor.eat(" because of ") { cursor.quoted()? } else { String::new() };
    cursor.eat(":");
    Some(Precondition { name, reason, message: cursor.0.trim().to_owned() })
}

fn split_accepted(text: &str) -> Option<(&str, Vec<String>)> {
    let (before, after) = text.rsplit_once(" is exposed to the risks [")?;
    let (names, _) = after.split_once("] which were all explicitly accepted")?;
    let rest = match before.strip_suffix("; It") {
        Some(rest) => rest,
        None => before.rsplit_once("The target release ")?.0,
    };
    Some((rest.trim_end(), names.split(',').map(|name| name.trim().to_owned()).collect()))
}
