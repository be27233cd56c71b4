use textwrap::core::display_width;

use super::cell::{Cell, Tone, wrap};
use super::markup::Block;
use super::page::Page;

const SPACING: usize = 2;

/// Borderless columns. Cells wrap so that the table fits the page.
#[derive(Debug)]
pub struct Table {
    rows: Vec<Vec<Cell>>,
    has_notes: bool,
}

impl Page {
    /// A table, after a blank line. One without rows shows nothing.
    pub fn table(&mut self, table: Table) {
        table.draw(self);
    }
}

impl Table {
    pub fn new<H: AsRef<str>>(headers: impl IntoIterator<Item = H>) -> Self {
        Self {
            rows: vec![headers.into_iter().map(|header| Cell::new(header, Tone::Strong)).collect()],
            has_notes: false,
        }
    }

    /// The last column is long prose. The default table puts it on a line below its row.
    pub fn with_notes(self) -> Self {
        Self { has_notes: true, ..self }
    }

    pub fn row<C: Into<Cell>>(&mut self, cells: impl IntoIterator<Item = C>) {
        let mut cells: Vec<Cell> = cells.into_iter().map(Into::into).collect();
        cells.resize(self.rows[0].len(), Cell::default());
        self.rows.push(cells);
    }

    fn widest(&self, measure: fn(&str) -> usize) -> Vec<usize> {
        let widest = |column: usize| self.rows.iter().map(|row| measure(&row[column].text)).max();
        (0..self.rows[0].len()).map(|column| widest(column).unwrap_or(0).max(1)).collect()
    }

    /// Narrows columns of prose first. If that is not enough, a page of full width splits words.
    fn fitted_widths(&self, page_width: usize) -> Option<Vec<usize>> {
        let mut widths = self.widest(|text| display_width(text).min(Page::WIDTH));
        let longest_words =
            self.widest(|text| text.split(' ').map(display_width).max().unwrap_or(0));
        let room = page_width.saturating_sub(SPACING * widths.len().saturating_sub(1));
        if page_width < Page::WIDTH && longest_words.iter().sum::<usize>() > room {
            return None;
        }
        for floors in [longest_words, vec![1; widths.len()]] {
            while widths.iter().sum::<usize>() > room {
                let can_shrink =
                    (0..widths.len()).filter(|&column| widths[column] > floors[column]);
                let Some(column) = can_shrink.max_by_key(|&column| widths[column]) else { break };
                widths[column] -= 1;
            }
        }
        Some(widths)
    }

    /// For a terminal that is too narrow for the columns: each cell on a line, after its header.
    fn draw_stacked(&self, notes: &[Option<Cell>], page: &mut Page) {
        let headers = &self.rows[0];
        let width = headers.iter().map(|it| display_width(&it.text)).max().unwrap_or(0) + SPACING;
        for (at, row) in self.rows.iter().enumerate().skip(1) {
            page.gap();
            for (header, cell) in headers.iter().zip(row).filter(|(_, cell)| !cell.text.is_empty())
            {
                page.paragraph(
                    Cell::new(format!("{:width$}", header.text), Tone::Strong),
                    cell.clone(),
                );
            }
            draw_note(notes.get(at), page);
        }
    }

    fn draw(mut self, page: &mut Page) {
        if self.rows.len() == 1 || page.block(Block::Table(&self.rows)) {
            return;
        }
        page.gap();
        let mut notes = Vec::new();
        if self.has_notes && !page.is_wide() {
            notes.extend(self.rows.iter_mut().map(Vec::pop));
            notes[0] = None;
        }
        let widths = if page.is_wide() {
            Some(self.widest(display_width))
        } else {
            self.fitted_widths(page.width())
        };
        let Some(widths) = widths else { return self.draw_stacked(&notes, page) };
        for (at, row) in self.rows.iter().enumerate() {
            draw_row(row, &widths, page);
            draw_note(notes.get(at), page);
        }
    }
}

/// A row takes as many lines as its longest cell.
fn draw_row(row: &[Cell], widths: &[usize], page: &mut Page) {
    let wrapped =
        Vec::from_iter(row.iter().zip(widths).map(|(cell, &width)| wrap(&cell.text, width, true)));
    for line in 0..wrapped.iter().map(Vec::len).max().unwrap_or(0) {
        let mut pieces = Vec::new();
        for (column, lines) in wrapped.iter().enumerate() {
            let text = lines.get(line).cloned().unwrap_or_default();
            let padding = " ".repeat(widths[column].saturating_sub(display_width(&text)) + SPACING);
            let tone = if text.is_empty() { Tone::Plain } else { row[column].tone };
            pieces.extend([Cell::of_safe(text, tone), Cell::of_safe(padding, Tone::Plain)]);
        }
        page.line(pieces);
    }
}

fn draw_note(note: Option<&Option<Cell>>, page: &mut Page) {
    if let Some(Some(note)) = note {
        page.paragraph("  ", note.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_wraps_to_fit_and_names_stay_whole() {
        let name = "n".repeat(70);
        let mut table = Table::new(["NAME", "WHY"]);
        table.row([&name, &"some words \x1b[2J ".repeat(20)]);
        let mut page = Page::new(false);
        page.table(table);
        let rows: Vec<&str> = page.as_str().lines().skip(1).collect();
        assert!(rows.len() > 1 && rows[0].starts_with(&name));
        assert!(rows.iter().all(|row| row.len() <= Page::WIDTH && !row.contains('\x1b')));
    }

    #[test]
    fn a_narrow_terminal_splits_no_word() {
        let names = ["a".repeat(45), "b".repeat(45)];
        let mut table = Table::new(["FROM", "TO"]);
        table.row(&names);
        let mut page = Page::new(false).within(80);
        page.table(table);
        let lines: Vec<&str> = page.as_str().lines().collect();
        assert!(lines.len() == 2 && lines[0].ends_with(&names[0]) && lines[1].ends_with(&names[1]));
    }
}
