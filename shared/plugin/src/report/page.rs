use triage_health::{Commands, Next, NextKind};

use super::cell::{Cell, Tone, wrap};
use super::markup::{Block, Look, Markup, Section, Widget, Writer};

/// Text for a terminal, or as Markdown or HTML. Everything put on it is escaped and masked.
#[derive(Debug)]
pub struct Page {
    out: String,
    is_wide: bool,
    width: usize,
    /// `None` is a terminal.
    writer: Option<Writer>,
}

impl Default for Page {
    fn default() -> Self {
        Self::new(false)
    }
}

impl Page {
    /// The columns that a page fits in, unless the terminal is narrower.
    pub const WIDTH: usize = 120;
    const LEAST_WIDTH: usize = 60;

    pub fn new(is_wide: bool) -> Self {
        Self { out: String::new(), is_wide, width: Self::WIDTH, writer: None }
    }

    /// A document to send to others. It leaves out the folders of the inputs that these commands
    /// read. HTML is wide, as its reader cannot ask for more.
    pub fn in_markup(markup: Markup, commands: &Commands) -> Self {
        Self { writer: Some(Writer::new(markup, commands)), ..Self::new(markup == Markup::Html) }
    }

    /// For a terminal of this many columns.
    pub fn within(self, columns: usize) -> Self {
        Self { width: columns.clamp(Self::LEAST_WIDTH, Self::WIDTH), ..self }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn markup(&self) -> Option<Markup> {
        self.writer.as_ref().map(|writer| writer.markup)
    }

    pub fn is_markup(&self) -> bool {
        self.writer.is_some()
    }

    /// Writes the block and gives true, if the page is in a markup.
    pub(super) fn block(&mut self, block: Block) -> bool {
        let Some(writer) = &mut self.writer else { return false };
        writer.write(&block, &mut self.out);
        true
    }

    /// What `draw` adds can be linked to as `id`. A terminal shows it as if it were in no section.
    pub fn section(&mut self, id: impl Into<String>, look: Look, draw: impl FnOnce(&mut Self)) {
        let section = Section { id: id.into(), look };
        self.block(Block::Start(&section));
        draw(self);
        self.block(Block::End(&section));
    }

    /// A row of [`Cell::link`]s. Only HTML shows it.
    pub fn links(&mut self, links: impl IntoIterator<Item = Cell>) {
        self.block(Block::Links(&Vec::from_iter(links)));
    }

    /// Links to the page's parts, each of which has its first letter as a key.
    pub fn contents(&mut self, parts: impl IntoIterator<Item = Cell>) {
        let hint = Cell::new("Keys: a part's first letter, or 1 to 9", Tone::Faint);
        self.section("contents", Look::Plain, |page| page.links(parts.into_iter().chain([hint])));
    }

    /// A page in HTML can have one.
    pub fn widget(&mut self, widget: Widget, data: &impl serde::Serialize) {
        if let (Some(writer), Ok(json)) = (&mut self.writer, serde_json::to_string(data)) {
            writer.write_widget(widget, &json, &mut self.out);
        }
    }

    /// `-o wide`: show every row and column, and let tables grow past [`Self::WIDTH`].
    pub fn is_wide(&self) -> bool {
        self.is_wide
    }

    /// One blank line, unless there is one already.
    pub fn gap(&mut self) {
        if let Some(writer) = &mut self.writer {
            writer.end_run();
        } else if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    /// One line of pieces, never wrapped: for commands and pictures.
    pub fn line<C: Into<Cell>>(&mut self, pieces: impl IntoIterator<Item = C>) {
        let pieces: Vec<Cell> = pieces.into_iter().map(Into::into).collect();
        if self.block(Block::Verbatim(&pieces)) {
            return;
        }
        for Cell { text, tone, .. } in pieces {
            self.out += &tone.style().style(text).to_string();
        }
        self.out.truncate(self.out.trim_end_matches(' ').len());
        self.out.push('\n');
    }

    pub fn heading(&mut self, text: &str) {
        self.title(3, [Cell::new(text, Tone::Strong)]);
    }

    /// A heading after a blank line. Level 1 is the largest.
    pub fn title<const N: usize>(&mut self, level: usize, pieces: [Cell; N]) {
        self.gap();
        if self.block(Block::Heading(level, &pieces)) {
            return;
        }
        match &pieces[..] {
            [only] => self.paragraph("", only.clone()),
            [lead, text] => self.paragraph(lead.clone(), text.clone()),
            _ => self.line(pieces),
        }
    }

    /// A wrapped paragraph. `lead` starts its first line, and the others are indented as far.
    pub fn paragraph(&mut self, lead: impl Into<Cell>, text: impl Into<Cell>) {
        let (mut lead, text) = (lead.into(), text.into());
        if self.is_markup() {
            match lead.text.trim() {
                "-" => self.block(Block::Item(&[text])),
                "" => self.block(Block::Paragraph(&[text])),
                _ => self.block(Block::Paragraph(&[lead, text])),
            };
            return;
        }
        let indent = textwrap::core::display_width(&lead.text);
        for line in wrap(&text.text, self.width.saturating_sub(indent).max(self.width / 3), false) {
            self.line([lead, Cell::of_safe(line, text.tone)]);
            lead = " ".repeat(indent).into();
        }
    }

    /// An item of a list, in pieces. A terminal shows it as a paragraph that the first piece leads.
    pub fn item(&mut self, indent: &str, lead: impl Into<Cell>, text: impl Into<Cell>) {
        let (lead, text) = (lead.into(), text.into());
        if !self.block(Block::Item(&[lead.clone(), text.clone()])) {
            self.paragraph(Cell::of_safe(format!("{indent}{}", lead.text), lead.tone), text);
        }
    }

    /// Advice is wrapped. A command stays on one line, so that it can be pasted.
    pub fn next(&mut self, lead: &str, next: &Next) {
        match next.kind {
            NextKind::Advice => self.paragraph(lead, &next.text),
            _ if self.is_markup() => {
                self.paragraph("", lead);
                self.block(Block::Command(&Cell::from(&next.text)));
            }
            NextKind::Command | NextKind::Write | NextKind::Template => {
                self.line([lead, &next.text])
            }
        }
    }

    /// Long text from a cluster, without its middle in the default table.
    pub fn clip(&self, text: &str, most: usize) -> String {
        if self.is_wide || self.is_markup() {
            text.to_owned()
        } else {
            triage_text::cut_middle(text, most)
        }
    }

    /// Splits a list into what is shown and what is folded away. A wide page shows all.
    pub fn fold<'a, T>(&self, items: &'a [T], most: usize) -> (&'a [T], &'a [T]) {
        items.split_at(if self.is_wide { items.len() } else { most.min(items.len()) })
    }

    /// Says how many items [`Self::fold`] left out, if any.
    pub fn more(&mut self, lead: &str, folded: usize) {
        if folded > 0 {
            self.paragraph(lead, self.folded(&format!("and {folded} more")));
        }
    }

    /// The words for anything that only a wide page shows.
    pub fn folded(&self, what: &str) -> String {
        format!("{what}, {}", if self.is_markup() { "not shown here" } else { "shown by -o wide" })
    }

    /// Markdown, or one HTML file that needs no other.
    pub fn into_document(self, title: &str) -> String {
        match &self.writer {
            Some(writer) => writer.finish(title, self.out),
            None => self.out,
        }
    }

    /// The page with its colours as escape sequences.
    pub fn as_str(&self) -> &str {
        &self.out
    }
}
