//! The JSON shape, and the first line.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_client::SourceKind;
use triage_health::{Finding, Severity};
use triage_plugin::{Context, Report};
use triage_text as text;

use crate::catalogue::CODES;
use crate::checks::{CHECKS, gaps, words};
use crate::model::Certificates;
use crate::model::dates::{Calendar, Renewal};
use crate::model::held::{Held, Purpose};
use crate::needs::SECRETS;

/// Which certificate is broken or will expire, and who renews it.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    /// When the first judged certificate expires that a person must renew. A login of under 180
    /// days does not count.
    pub first_manual_expiry: Option<Timestamp>,
    /// Each once, and the one that expires first comes first.
    pub certificates: Vec<Certificate>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Certificate {
    /// A file, `TYPE/NAMESPACE/NAME`, `served/HOST:PORT`, or `kubeconfig` for this run's own.
    pub location: String,
    /// Where its copies are.
    pub also_at: Vec<String>,
    /// Empty if only its dates are known.
    pub subject: String,
    /// The signer's common name.
    pub issuer: Option<String>,
    pub not_before: Option<Timestamp>,
    pub not_after: Timestamp,
    /// SHA-256, in hex.
    pub fingerprint: Option<String>,
    pub used_by: String,
    pub renewal: Renewal,
    pub renewed_by: String,
    /// What happens when it expires.
    pub stops: &'static str,
    /// Something is known to use it, or it was asked about. Others give no warning and no error.
    pub judged: bool,
    /// It is judged, and nothing is known to renew it.
    #[serde(skip)]
    pub needs_a_person: bool,
}

impl Certificate {
    fn new(held: &Held, calendar: Calendar) -> Self {
        Self {
            location: held.place.to_string(),
            also_at: held.also_at.iter().map(ToString::to_string).collect(),
            subject: held.subject.clone(),
            issuer: held.leaf().map(|leaf| leaf.issuer_name.clone()),
            not_before: held.not_before,
            not_after: held.not_after,
            fingerprint: held.fingerprint.clone(),
            used_by: words::used_by(held),
            renewal: calendar.renewal(held),
            renewed_by: words::renewed_by(&held.renewer),
            stops: words::stops(held),
            judged: held.is_judged,
            needs_a_person: held.is_judged && held.due.is_none(),
        }
    }
}

pub fn build(certificates: &Certificates, context: &Context) -> Report<Audit> {
    let mut checked = CHECKS.run(certificates, context);
    checked.order_by(CODES);
    let calendar = certificates.calendar(context);
    let is_manual = |held: &&Held| {
        let is_brief_login = held.purpose == Purpose::Login && held.short_life().is_some();
        calendar.renewal(held) == Renewal::Manual && !is_brief_login
    };
    let first_manual = certificates.judged().find(is_manual);
    let body = Audit {
        first_manual_expiry: first_manual.map(|held| held.not_after),
        certificates: certificates
            .all
            .iter()
            .map(|held| Certificate::new(held, calendar))
            .collect(),
    };
    let lack = lack_of_answer(certificates, context);
    if lack.is_some() && certificates.all.is_empty() {
        checked.skipped.retain(|skipped| !skipped.expected);
    }
    let summary = match (found(&checked.findings), &lack) {
        (Some(found), _) => found,
        (None, Some(why)) => format!("No answer: {why}."),
        (None, None) => nothing_found(certificates, first_manual, context),
    };
    let report = Report::new(context, summary, body, checked.findings, checked.skipped);
    match lack {
        None => report,
        Some(why) if context.failed_read().is_some() => report.unanswered_without_error(why),
        Some(why) => report.unanswered_without_error(why).beyond_the_source(),
    }
}

/// Why no finding is no all-clear.
fn lack_of_answer(certificates: &Certificates, context: &Context) -> Option<String> {
    let has_none = certificates.judged().next().is_none();
    if let Some(why) = context.failed_read().filter(|_| certificates.is_cut_off || has_none) {
        return Some(why.to_owned());
    }
    match certificates.scope.namespace() {
        Some(_) if context.source_kind == SourceKind::Cluster => {
            gaps::unknown(&[&SECRETS], context).map(str::to_owned)
        }
        Some(namespace) if has_none => Some(format!("the input has no TLS Secret in {namespace}")),
        None if has_none && context.source_kind == SourceKind::EarlierArchive => {
            gaps::unknown(&[&SECRETS], context).map(str::to_owned)
        }
        None if has_none => Some("no certificate in use was found".to_owned()),
        _ => None,
    }
}

fn found(findings: &[Finding]) -> Option<String> {
    let mut faults = Vec::from_iter(findings.iter().filter(|own| own.severity > Severity::Info));
    faults.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let first = words::sentence(faults.first()?.headline());
    match faults.len() {
        1 => Some(first),
        count => Some(format!("{first} {count} problems in all.")),
    }
}

fn nothing_found(
    certificates: &Certificates,
    first_manual: Option<&Held>,
    context: &Context,
) -> String {
    let count = text::count(certificates.judged().count(), "certificate");
    let next = first_manual.map(|held| {
        let (which, end) = (words::described(held), words::expiry(held.not_after, context.as_of));
        format!(" Next, a person must renew {which}, which {end}.")
    });
    format!("No problem was found in {count}.{}", next.unwrap_or_default())
}
