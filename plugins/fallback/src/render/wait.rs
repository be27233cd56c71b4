//! `wait` as a page.

use triage_health::Next;
use triage_plugin::{Body, Page, Report};

use super::inspection::nodes;
use crate::report::wait::WaitResult;

impl Body for WaitResult {
    const KIND: &'static str = "FallbackWait";

    fn looks_for(_: &triage_health::Code) -> bool {
        false
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        nodes(&report.body.operands, report.as_of, page);
        if report.body.operands.iter().any(|operand| operand.held_up_by.is_some()) {
            page.gap();
            page.next("next: ", &Next::command(report.commands.again([""; 0])));
        }
    }
}
