use triage_health::{Next, NextKind};

use super::cell::{Cell, Tone, wrap};
use super::markup::{Block, Markup, Run};

/// Text for a terminal, or as Markdown or HTML. Everything put on it is escaped and masked.
#[derive(Debug)]
pub struct Page {
    out: String,
    is_wide: bool,
    width: usize,
    markup: Option<Markup>,
    last_block: Option<Run>,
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
        Self { out: String::new(), is_wide, width: Self::WIDTH, markup: None, last_block: None }
    }

    pub fn in_markup(markup: Markup) -> Self {
        Self { markup: Some(markup), ..Self::new(false) }
    }

    /// For a terminal of this many columns.
    pub fn within(self, columns: usize) -> Self {
        Self { width: columns.clamp(Self::LEAST_WIDTH, Self::WIDTH), ..self }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn is_markup(&self) -> bool {
        self.markup.is_some()
    }

    /// Writes the block and gives true, if the page is in a markup.
    pub(super) fn block(&mut self, block: Block) -> bool {
        let Some(markup) = self.markup else { return false };
        let run = block.run();
        markup.write(&block, run.is_some() && self.last_block == run, &mut self.out);
        self.last_block = run;
        true
    }

    /// `-o wide`: show every row and column, and let tables grow past [`Self::WIDTH`].
    pub fn is_wide(&self) -> bool {
        self.is_wide
    }

    /// One blank line, unless there is one already.
    pub fn gap(&mut self) {
        self.last_block = None;
        if !self.is_markup() && !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    /// One line of pieces, never wrapped: for commands and pictures.
    pub fn line<C: Into<Cell>>(&mut self, pieces: impl IntoIterator<Item = C>) {
        let pieces: Vec<Cell> = pieces.into_iter().map(Into::into).collect();
        if self.block(Block::Verbatim(&pieces)) {
            return;
        }
        for Cell { text, tone } in pieces {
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
        let text: String = pieces.iter().map(|piece| piece.text.as_str()).collect();
        self.gap();
        if self.block(Block::Heading(level, &text)) {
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
            self.line([lead, Cell { text: line, tone: text.tone }]);
            lead = " ".repeat(indent).into();
        }
    }

    /// Advice is wrapped. A command stays on one line, so that it can be pasted.
    pub fn next(&mut self, lead: &str, next: &Next) {
        match next.kind {
            NextKind::Advice => self.paragraph(lead, &next.text),
            _ if self.is_markup() => {
                self.paragraph("", lead);
                self.line([&next.text]);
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
            self.paragraph(lead, Self::folded(&format!("and {folded} more")));
        }
    }

    /// The words for anything that only a wide page shows.
    pub fn folded(what: &str) -> String {
        format!("{what}, shown by -o wide")
    }

    /// The page with its colours as escape sequences.
    pub fn as_str(&self) -> &str {
        &self.out
    }
}
