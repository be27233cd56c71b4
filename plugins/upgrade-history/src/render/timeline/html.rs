//! The timeline in HTML: as a page of its own, or as a part of another.

use serde::Serialize;
use triage_plugin::{Markup, Page, Report, Widget};

use crate::model::timeline::change::InputKind;
use crate::report::timeline::TimelineReport;

/// The script makes text nodes of the report, and never markup.
const WIDGET: Widget = Widget {
    html: include_str!("page/page.html"),
    style: include_str!("page/page.css"),
    script: concat!(
        include_str!("page/text.js"),
        include_str!("page/lanes.js"),
        include_str!("page/view.js"),
        include_str!("page/chart.js"),
        include_str!("page/detail.js"),
        include_str!("page/keys.js"),
        include_str!("page/main.js"),
    ),
};

#[derive(Serialize)]
struct Data<'a> {
    report: &'a Report<TimelineReport>,
    case: Option<Case<'a>>,
}

/// The page that the timeline is a part of.
#[derive(Serialize)]
pub struct Case<'a> {
    /// The id of the timeline's section.
    pub place: &'a str,
    /// The lanes of the problem that the timeline opens on.
    pub incident: &'a [String],
}

pub fn page(report: &Report<TimelineReport>) -> String {
    let mut page = Page::in_markup(Markup::Html, &report.commands);
    page.title(1, [report.summary.as_str().into()]);
    report.draw_source(&mut page);
    page.widget(WIDGET, &Data { report, case: None });
    page.into_document("Update timeline")
}

/// A link to `PLACE&incident=LANE` shows what is wrong in that lane now.
pub fn draw_timeline(report: &Report<TimelineReport>, case: Case, page: &mut Page) {
    page.paragraph("", evidence(&report.body));
    page.widget(WIDGET, &Data { report, case: Some(case) });
}

fn evidence(timeline: &TimelineReport) -> &'static str {
    let of_machines = timeline.pools.iter().chain(&timeline.nodes).map(|own| &own.sources);
    let mut sources =
        timeline.operators.iter().map(|own| &own.sources).chain(of_machines).flatten();
    if sources.any(|source| *source == InputKind::Ledger) {
        "A ledger was used. It has each change of the time that it recorded."
    } else {
        "No ledger was used. So a change shows only if an object, an event or a log still tells of it."
    }
}
