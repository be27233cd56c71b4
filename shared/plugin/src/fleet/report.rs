//! A fleet's report: one row for each cluster, worst first.

use schemars::JsonSchema;
use serde::Serialize;
use triage_client::Clock;
use triage_text as text;

use super::draw;
use super::row::{Outcome, Row};
use super::shared::Shared;
use crate::{Body, Context, Exit, Markup, Metrics, Page, Report, Source, Spec};

/// One inspection on many clusters or dumps.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Fleet {
    /// Worst first: those with findings, then those with no answer, then the rest.
    clusters: Vec<Row>,
    /// The problems that several clusters have, worst first.
    shared: Vec<Shared>,
}

pub(super) fn build(mut clusters: Vec<Row>, source: &Source, spec: &Spec) -> (Report<Fleet>, Exit) {
    clusters.sort_by(|a, b| a.rank().cmp(&b.rank()));
    let with = |outcome| clusters.iter().filter(|row| row.outcome() == outcome).count();
    let (failing, unanswered) = (with(Outcome::Findings), with(Outcome::NoAnswer));
    let mut counts =
        vec![format!("{failing} with findings"), format!("{unanswered} with no answer")];
    for (outcome, words) in
        [(Outcome::Warnings, "with warnings"), (Outcome::Partly, "partly checked")]
    {
        if with(outcome) > 0 {
            counts.push(format!("{} {words}", with(outcome)));
        }
    }
    let noun = if source.is_live() { "cluster" } else { "dump" };
    let all = text::count(clusters.len(), noun);
    let summary = format!("{all}: {}, {} passed.", counts.join(", "), with(Outcome::Passed));

    let mut context = Context::at(source.flags().now.unwrap_or_else(triage_client::wall_clock), "");
    context.clock = if source.flags().now.is_some() { Clock::Flag } else { Clock::Wall };
    (context.source, context.commands) = (all, source.commands().clone());
    let shared = Shared::among(&clusters, spec);
    let report = Report::new(&context, summary, Fleet { clusters, shared }, Vec::new(), Vec::new());
    match (failing, unanswered) {
        (0, 0) => (report, Exit::Ok),
        (0, _) => (
            report.unanswered(format!("{} gave no answer", text::count(unanswered, noun))),
            Exit::Failed,
        ),
        _ => (report, Exit::Findings),
    }
}

impl Body for Fleet {
    const KIND: &'static str = "Fleet";

    fn render(report: &Report<Self>, page: &mut Page) {
        draw::table(&report.body.clusters, page);
        draw::shared(&report.body.shared, page);
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        if format != "html" {
            return None;
        }
        let mut page = Page::in_markup(Markup::Html, &report.commands);
        page.title(1, [report.summary.as_str().into()]);
        report.draw_source(&mut page);
        draw::linked(&report.body.clusters, &report.body.shared, &report.commands, &mut page);
        Some(page.into_document(&report.summary))
    }

    fn add_metrics(report: &Report<Self>, _: &Spec, metrics: &mut Metrics) {
        report.body.clusters.iter().for_each(|row| metrics.add_cluster(&row.name, &row.metrics));
    }
}
