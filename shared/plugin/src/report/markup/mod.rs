//! A page as Markdown or HTML. Everything is escaped, so cluster text stays text.

mod block;
mod html;
mod markdown;
mod paths;

pub(super) use block::Block;
use block::Run;
pub use block::{Look, Section};
pub use html::Widget;
use paths::ShortPaths;
use triage_health::Commands;
use triage_text::{self as text, redact};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Html,
}

/// Writes blocks one after another.
#[derive(Debug)]
pub(super) struct Writer {
    pub markup: Markup,
    paths: ShortPaths,
    last_run: Option<Run>,
    widget: Option<Widget>,
}

impl Writer {
    pub fn new(markup: Markup, commands: &Commands) -> Self {
        Self { markup, paths: ShortPaths::of(commands.files()), last_run: None, widget: None }
    }

    pub fn write(&mut self, block: &Block, out: &mut String) {
        let continues = block.run().is_some() && self.last_run == block.run();
        match self.markup {
            Markup::Markdown => markdown::write(block, continues, &self.paths, out),
            Markup::Html => html::write(block, continues, &self.paths, out),
        }
        self.last_run = block.run();
    }

    /// The next block does not join the last.
    pub fn end_run(&mut self) {
        self.last_run = None;
    }

    pub fn write_widget(&mut self, widget: Widget, json: &str, out: &mut String) {
        let json = self.paths.apply_to_json(&redact::text(json));
        out.push_str(&html::widget(&widget, &text::printable_json(&json)));
        self.widget = Some(widget);
    }

    pub fn finish(&self, title: &str, body: String) -> String {
        match self.markup {
            Markup::Markdown => body,
            Markup::Html => {
                let title = self.paths.apply(&text::printable(title));
                html::document(&title, &body, self.widget.as_ref())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use triage_health::Next;

    use super::*;
    use crate::{Cell, Page, Table};

    fn page(markup: Markup) -> String {
        let mut page = Page::in_markup(markup, &Commands::plain("p"));
        page.paragraph("", "1. <b>*a*</b>");
        page.paragraph("  - ", "x");
        page.paragraph("  - ", "- y");
        page.next("  next: ", &Next::command("ls <a>"));
        let mut table = Table::new(["H"]);
        table.row([Cell::link("a|b", "\"")]);
        page.section("more", Look::Folded("<i>".into()), |page| page.table(table));
        page.as_str().to_owned()
    }

    #[test]
    fn text_never_becomes_markup() {
        let expected = "1\\. \\<b\\>\\*a\\*\\</b\\>\n\n- x\n- \\- y\n\nnext:\n\n    ls <a>\n\n\
            <details><summary>&lt;i&gt;</summary>\n\n| H |\n| --- |\n| a\\|b |\n\n</details>\n";
        assert_eq!(page(Markup::Markdown), expected);
        let html = page(Markup::Html);
        for expected in [
            "<p>1. &lt;b&gt;*a*&lt;/b&gt;</p>\n<ul><li>x</li><li>- y</li></ul>",
            "<pre>ls &lt;a&gt;</pre>",
            "<summary>&lt;i&gt;</summary>",
            "<a href=\"#&quot;\">a|b</a>",
        ] {
            assert!(html.contains(expected), "{html}");
        }
    }
}
