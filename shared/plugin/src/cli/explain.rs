use serde::Serialize;
use triage_health::{Code, Severity};

use super::{Exit, Session};
use crate::output::print_plain;
use crate::{Cell, Page, Table, Tone};

#[derive(Serialize)]
struct Explanation {
    code: &'static str,
    severity: Severity,
    summary: &'static str,
    meaning: &'static str,
    action: &'static str,
}

pub(super) fn run(session: &Session, wanted: Option<&str>) -> anyhow::Result<Exit> {
    let is_wanted = |code: &&Code| wanted.is_none_or(|wanted| wanted == code.name);
    let codes: Vec<&Code> = session.spec.all_codes().into_iter().filter(is_wanted).collect();
    let explanations = || -> Vec<Explanation> {
        let explain = |&&Code { name, severity, summary, meaning, action }| Explanation {
            code: name,
            severity,
            summary,
            meaning,
            action,
        };
        codes.iter().map(explain).collect()
    };
    match (session.output().format(), wanted) {
        ("json", _) => print_plain(&(serde_json::to_string_pretty(&explanations())? + "\n"))?,
        ("yaml", _) => print_plain(&serde_saphyr::to_string(&explanations())?)?,
        (_, Some(_)) => session.output().print(&in_full(&codes, session.output().page()))?,
        (_, None) => session.output().print(&overview(session))?,
    }
    Ok(Exit::Ok)
}

fn in_full(codes: &[&Code], mut page: Page) -> Page {
    for code in codes {
        let title = format!("{} ({}): ", code.name, code.severity.name());
        page.paragraph(Cell::new(title, code.severity.into()), code.summary);
        page.gap();
        page.paragraph("", code.meaning);
        page.gap();
        page.paragraph(Cell::new("What to do: ", Tone::Strong), code.action);
    }
    page
}

fn overview(session: &Session) -> Page {
    let mut page = session.output().page();
    let mut codes = Table::new(["CODE", "SEVERITY", "MEANING"]);
    for code in session.spec.all_codes() {
        codes.row([
            code.name.into(),
            Cell::new(code.severity.name(), code.severity.into()),
            code.summary.into(),
        ]);
    }
    page.table(codes);
    let mut checks = Table::new(["CHECK (for --require)", "WHAT IT CHECKS"]);
    for check in session.spec.all_checks() {
        checks.row([check.name.as_str(), check.summary]);
    }
    page.table(checks);
    page.gap();
    page.line([format!("In full: {} explain CODE", session.source().commands().name())]);
    page
}
