use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use triage_health::Next;

use crate::{Body, Cell, Page, Report, Table, Tone};

/// A table shows this many objects that went well; the others are counted.
const DONE_SHOWN: usize = 30;

/// What a writing subcommand did.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WriteResult {
    pub dry_run: bool,
    pub outcomes: Vec<Outcome>,
    /// What to do next.
    #[serde(serialize_with = "as_texts")]
    #[schemars(with = "Vec<String>")]
    pub next: Vec<Next>,
}

fn as_texts<S: Serializer>(steps: &[Next], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(steps.iter().map(|step| &step.text))
}

/// What became of one object.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Outcome {
    pub object: String,
    pub state: State,
    /// What was done, or why not.
    pub detail: String,
    /// In a dry run, a shell command that makes the change unless the object has changed. Absent if
    /// it would need a masked value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Planned,
    Done,
    NotDone,
    /// The write may or may not have landed.
    Unknown,
}

impl Outcome {
    pub fn new(object: impl ToString, state: State, detail: impl ToString) -> Self {
        Self { object: object.to_string(), state, detail: detail.to_string(), command: None }
    }
}

impl Body for WriteResult {
    const KIND: &'static str = "WriteResult";

    fn render(report: &Report<Self>, page: &mut Page) {
        render(&report.body.outcomes, &report.body.next, page);
    }
}

fn render(outcomes: &[Outcome], next: &[Next], page: &mut Page) {
    let mut table = Table::new(["OBJECT", "STATE", "DETAIL"]);
    let (mut done, mut folded) = (0, 0);
    for outcome in outcomes {
        done += usize::from(outcome.state == State::Done);
        let state = match outcome.state {
            State::Done if done > DONE_SHOWN && !page.is_wide() => {
                folded += 1;
                continue;
            }
            State::Done => Cell::new("done", Tone::Good),
            State::Planned => "planned".into(),
            State::NotDone => Cell::new("not done", Tone::Warning),
            State::Unknown => Cell::new("unknown", Tone::Bad),
        };
        table.row([(&outcome.object).into(), state, (&outcome.detail).into()]);
    }
    page.table(table);
    if folded > 0 {
        page.line([page.folded(&format!("and {folded} more done"))]);
    }
    page.gap();
    next.iter().for_each(|next| page.next("next: ", next));
}
