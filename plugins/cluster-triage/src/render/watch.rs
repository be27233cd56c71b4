//! A line of `--watch`.

use schemars::{JsonSchema, Schema};
use serde::Serialize;
use triage_plugin::{Cell, Page, Report};
use triage_text as text;

use super::overview;
use crate::model::watchlist::{Event, Line};
use crate::report::Triage;

const KIND: &str = "ClusterTriageChange";

/// One line of `--watch -o json`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = KIND)]
struct Change<'a> {
    api_version: &'static str,
    kind: &'static str,
    #[serde(flatten)]
    line: &'a Line,
}

pub fn schema() -> (&'static str, Schema) {
    (KIND, schemars::schema_for!(Change))
}

pub fn json(line: &Line) -> serde_json::Result<String> {
    let json = serde_json::to_string(&Change {
        api_version: triage_plugin::API_VERSION,
        kind: KIND,
        line,
    })?;
    Ok(text::safe_json(json) + "\n")
}

/// It is never wrapped, so that one change is one line.
pub fn draw(line: &Line, report: Option<&Report<Triage>>, page: &mut Page) {
    let state =
        Cell::new(format!("{:10} ", line.state.name().to_uppercase()), overview::tone(line.state));
    let change = format!("{:?}", line.change).to_lowercase();
    page.line([
        format!("{} ", text::time(line.time)).into(),
        state,
        format!("{change}: {}", line.summary).into(),
    ]);
    if let Some(report) = report.filter(|_| line.change == Event::Start) {
        overview::draw(report, page);
    }
}
