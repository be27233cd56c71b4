//! The page of `expiry`.

use std::cmp::Reverse;

use triage_plugin::{Body, Cell, Page, Report, Table, Tone};
use triage_text::time;

use crate::model::expiry::{Basis, End, Restart};
use crate::report::expiry::Expiry;

const NODES_SHOWN: usize = 20;

impl Body for Expiry {
    const KIND: &'static str = "CsrExpiry";

    fn looks_for(code: &triage_health::Code) -> bool {
        crate::checks::expiry::reports(code)
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        let body = &report.body;
        let mut nodes = Vec::from_iter(&body.nodes);
        nodes.sort_by_key(|node| (Reverse(node.restart), node.client.map(|end| end.earliest)));
        let (shown, folded) = page.fold(&nodes, NODES_SHOWN);
        let mut table = Table::new(["NODE", "RESTART", "CLIENT EXPIRES", "SERVING EXPIRES"]);
        for node in shown {
            table.row([
                (&node.name).into(),
                restart(node.restart),
                end(node.client),
                end(node.serving),
            ]);
        }
        page.table(table);
        page.more("", folded.len());

        let mut table = Table::new(["SIGNER", "EXPIRES"]);
        body.signers.iter().for_each(|signer| table.row([&signer.name, &time(signer.not_after)]));
        page.table(table);
        page.gap();
        let ends = shown.iter().flat_map(|node| [node.client, node.serving]).flatten();
        let bases: Vec<Basis> = ends.map(|end| end.basis).collect();
        for (basis, note) in NOTES.into_iter().filter(|(basis, _)| bases.contains(basis)) {
            page.paragraph(format!("({}) ", label(basis)), note);
        }
        page.gap();
        if let Some(limit) = body.graceful_limit {
            page.paragraph(
                "",
                format!("OpenShift supports a graceful restart until {}.", time(limit)),
            );
        }
        if body.restart == Restart::Unattended {
            page.line(["After a later start, run: ", &body.after_restart]);
        }
    }
}

const NOTES: [(Basis, &str); 4] = [
    (
        Basis::Waiting,
        "The node is not ready, and asks for a certificate with the bootstrap credential.",
    ),
    (Basis::Signers, "Deduced. A node certificate expires when its signer does."),
    (
        Basis::ServingLifetime,
        "Deduced from the serving certificate. A kubelet renews in time, so a tenth or more of \
         that lifetime is left.",
    ),
    (Basis::ProbeNotFromCsr, "No approval renews this certificate, so it does not count."),
];

fn label(basis: Basis) -> &'static str {
    match basis {
        Basis::Waiting => "waits",
        Basis::Csr => "CSR",
        Basis::Probe => "probe",
        Basis::ProbeNotFromCsr => "no CSR",
        Basis::Signers => "signer",
        Basis::ServingLifetime => "lifetime",
    }
}

fn end(end: Option<End>) -> Cell {
    let Some(End { earliest, latest, basis, .. }) = end else { return "unknown".into() };
    let until = if earliest == latest { String::new() } else { format!(" to {}", time(latest)) };
    format!("{}{until} ({})", time(earliest), label(basis)).into()
}

fn restart(restart: Restart) -> Cell {
    match restart {
        Restart::Unattended => Cell::new("unattended", Tone::Good),
        Restart::Unknown => Cell::new("unknown", Tone::Warning),
        Restart::Depends => Cell::new("depends", Tone::Warning),
        Restart::NeedsApproval => Cell::new("needs-approval", Tone::Bad),
    }
}
