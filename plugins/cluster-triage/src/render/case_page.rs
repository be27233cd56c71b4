//! The case page: one HTML document, in which each problem links to its evidence, its chain and
//! its place on the timeline.

use triage_health::Subject;
use triage_plugin::{Cell, Look, Markup, Page, Report, Tone};
use triage_text as text;
use upgrade_history::{Case, TimelineReport};

use super::{changes, gaps, overview, parts, problems};
use crate::catalogue::Part;
use crate::report::{PluginFinding, Problem, Triage};

const TIMELINE: &str = "timeline";

/// One part of the page. No two titles start with the same letter, which is the part's key.
struct Chapter {
    id: &'static str,
    title: &'static str,
    draw: fn(&Report<Triage>, &mut Page),
}

pub fn html(report: &Report<Triage>) -> String {
    let mut page = Page::in_markup(Markup::Html, &report.commands);
    page.title(1, [Cell::new(&report.summary, overview::tone(report.body.state))]);
    page.section("cluster", Look::Plain, |page| {
        overview::draw(report, page);
        gaps::draw_errors(report, page);
    });
    let chapters = chapters(report);
    page.contents(chapters.iter().map(|chapter| Cell::link(chapter.title, chapter.id)));
    for Chapter { id, title, draw } in chapters {
        page.section(id, Look::Plain, |page| {
            page.title(2, [title.into()]);
            draw(report, page);
        });
    }
    page.into_document(&report.summary)
}

fn chapters(report: &Report<Triage>) -> Vec<Chapter> {
    let has_problems = !report.body.problems.is_empty();
    let all = [
        (has_problems, Chapter { id: "problems", title: "Problems", draw: draw_problems }),
        (
            !changes::lists(report).is_empty(),
            Chapter { id: "changes", title: "Changes", draw: changes::draw },
        ),
        (
            timeline(report).is_some(),
            Chapter { id: TIMELINE, title: "Timeline", draw: draw_timeline },
        ),
        (has_problems, Chapter { id: "evidence", title: "Evidence", draw: draw_evidence }),
        (true, Chapter { id: "what-was-checked", title: "What was checked", draw: draw_checks }),
        (true, Chapter { id: "reports", title: "Reports of the plugins", draw: parts::draw }),
    ];
    all.into_iter().filter(|(is_shown, _)| *is_shown).map(|(_, chapter)| chapter).collect()
}

/// A timeline with a failed read still shows what it has.
fn timeline(report: &Report<Triage>) -> Option<&Report<TimelineReport>> {
    let parts = &report.body.parts;
    let applies = parts.reports.upgrade_history.not_applicable.is_none();
    parts.timeline.as_ref().filter(|own| applies && own.body.from.is_some())
}

fn numbered(report: &Report<Triage>) -> impl Iterator<Item = (usize, &Problem)> {
    (1..).zip(&report.body.problems)
}

fn draw_problems(report: &Report<Triage>, page: &mut Page) {
    for (number, problem) in numbered(report) {
        page.section(format!("problem-{number}"), Look::Card(problem.severity.into()), |page| {
            problems::draw(number, problem, report, page);
            let mut links = vec![
                Cell::link("Evidence", format!("evidence-{number}")),
                Cell::link("Chain", format!("chain-{number}")),
            ];
            if let Some(lane) = lanes_of(problem, report).first() {
                let place = format!("{TIMELINE}&incident={}", text::url_component(lane));
                links.push(Cell::link("On the timeline", place));
            }
            page.links(links);
        });
    }
}

/// The timeline's lanes that a problem is about, and then those that it affects.
fn lanes_of(problem: &Problem, report: &Report<Triage>) -> Vec<String> {
    let links = problem.findings.iter().map(|own| &own.finding.links);
    let subjects =
        links.clone().flat_map(|own| &own.subject).chain(links.flat_map(|own| &own.effects));
    let mut lanes = Vec::new();
    for subject in subjects {
        let lane = match subject {
            Subject::Node(name) | Subject::Member(name) => format!("node/{name}"),
            Subject::Operator(name) => format!("clusteroperator/{name}"),
            Subject::Pool(name) => format!("machineconfigpool/{name}"),
            Subject::Update => "cluster".to_owned(),
            Subject::Quorum | Subject::EtcdSpeed | Subject::MemberCertificates(_) => {
                "clusteroperator/etcd".to_owned()
            }
            _ => continue,
        };
        if timeline(report).is_some_and(|own| own.body.has_lane(&lane)) && !lanes.contains(&lane) {
            lanes.push(lane);
        }
    }
    lanes
}

fn draw_timeline(report: &Report<Triage>, page: &mut Page) {
    let incident =
        report.body.problems.first().map(|first| lanes_of(first, report)).unwrap_or_default();
    if let Some(timeline) = timeline(report) {
        upgrade_history::draw_timeline(
            timeline,
            Case { place: TIMELINE, incident: &incident },
            page,
        );
    }
}

fn draw_evidence(report: &Report<Triage>, page: &mut Page) {
    for (number, problem) in numbered(report) {
        page.title(
            3,
            [Cell::link(format!("{number}. {}", problem.summary), format!("problem-{number}"))],
        );
        let chain = Look::Folded("Chain: from the cause to what follows".into());
        page.section(format!("chain-{number}"), chain, |page| {
            draw_chain(number, problem, report, page)
        });
        let title = format!("Evidence: {}", text::count(problem.findings.len(), "finding"));
        page.section(format!("evidence-{number}"), Look::Folded(title.into()), |page| {
            for (at, own) in (1..).zip(&problem.findings) {
                page.section(finding_id(number, at), Look::Plain, |page| {
                    draw_finding(own, report, page)
                });
            }
        });
    }
}

fn finding_id(problem: usize, finding: usize) -> String {
    format!("finding-{problem}-{finding}")
}

fn draw_chain(number: usize, problem: &Problem, report: &Report<Triage>, page: &mut Page) {
    let mut told = Vec::new();
    for (at, own) in (1..).zip(&problem.findings) {
        let headline = own.finding.headline();
        if !told.contains(&headline) {
            told.push(headline);
            let lead = Cell::new(
                format!("{}: ", if at == 1 { "Cause" } else { own.relation() }),
                Tone::Strong,
            );
            page.item("", lead, Cell::link(headline, finding_id(number, at)));
        }
    }
    let trace = &report.body.parts.reports.workload_trace.body;
    for own in problem.findings.iter().filter(|own| own.plugin == Part::WorkloadTrace) {
        workload_trace::draw_chains(trace, &own.finding, "", page);
    }
}

fn draw_finding(
    PluginFinding { plugin, finding, .. }: &PluginFinding,
    report: &Report<Triage>,
    page: &mut Page,
) {
    page.finding_title(finding);
    page.paragraph("", &finding.message);
    page.evidence_and_next(finding, &report.commands);
    page.paragraph("", Cell::new(format!("from: {}", plugin.name()), Tone::Faint));
}

fn draw_checks(report: &Report<Triage>, page: &mut Page) {
    gaps::draw_checks(report, page);
    gaps::draw_what_does_not_count(report, page);
}
