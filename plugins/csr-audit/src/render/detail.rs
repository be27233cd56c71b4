//! One CSR in full.

use jiff::{SignedDuration, Timestamp};
use triage_plugin::{Cell, Page, Tone};
use triage_text as text;

use super::cells::{age, alternative_names, verdict_cell};
use crate::evidence::pkcs10::Signature;
use crate::report::RequestReport;

pub fn draw(request: &RequestReport, now: Timestamp, page: &mut Page) {
    let Some(detail) = &request.detail else { return };
    page.heading(&format!("csr/{}", request.name));
    let mut field = |label: &str, values: Vec<Cell>| {
        for (at, value) in values.into_iter().enumerate() {
            page.paragraph(
                Cell::new(format!("  {:<12}", if at == 0 { label } else { "" }), Tone::Faint),
                value,
            );
        }
    };
    let each = |lines: &[String]| lines.iter().map(Cell::from).collect();
    let one = |text: String| if text.is_empty() { Vec::new() } else { vec![text.into()] };

    field("State", one(request.state.name().to_owned()));
    if let Some(at) = request.created_at {
        field("Created", one(format!("{}, {} ago", text::time(at), age(request, now))));
    }
    field("Signer", one(request.signer.to_owned()));
    field("Requester", one(request.requester.to_owned()));
    field("Groups", one(detail.groups.join(", ")));
    field("Subject", each(detail.subject.as_slice()));
    let names = [alternative_names(request), detail.email_addresses.clone(), detail.uris.clone()];
    field("Names", one(names.concat().join(", ")));
    field("Usages", one(detail.usages.join(", ")));
    let lifetime =
        detail.expiration_seconds.map(|seconds| text::duration(SignedDuration::from_secs(seconds)));
    field("Lifetime", each(lifetime.as_slice()));
    field("Key", each(detail.key.as_slice()));
    let signature = match detail.signature {
        Signature::Valid => "valid".into(),
        Signature::Wrong => Cell::new("wrong", Tone::Bad),
        Signature::Unchecked => "not checked here".into(),
    };
    field("Signature", vec![signature]);
    field("Conditions", each(&detail.conditions));
    field("Evidence", each(&detail.evidence));
    if let Some(pending) = &request.pending {
        field("Verdict", vec![verdict_cell(pending.verdict)]);
        field("Reasons", each(&pending.reasons));
        let remarks = [
            pending.superseded_by.as_ref().map(|newer| format!("superseded by {newer}")),
            pending.contested.then(|| "contested: another key claims this node name".to_owned()),
            pending.abandoned.then(|| "abandoned: a kubelet waits only 15 minutes".to_owned()),
        ];
        field("Notes", remarks.into_iter().flatten().map(Cell::from).collect());
    }
}
