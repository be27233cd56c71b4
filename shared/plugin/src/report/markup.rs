//! A page as Markdown or HTML. Everything is escaped, so cluster text stays text.

use super::{Cell, Tone};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Html,
}

pub(super) enum Block<'a> {
    Heading(usize, &'a str),
    Paragraph(&'a [Cell]),
    Item(&'a [Cell]),
    /// A command or a picture, which keeps its spaces.
    Verbatim(&'a [Cell]),
    /// The first row holds the headers.
    Table(&'a [Vec<Cell>]),
}

/// Blocks that join when they follow each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Run {
    Items,
    Verbatim,
}

impl Block<'_> {
    pub fn run(&self) -> Option<Run> {
        match self {
            Self::Item(_) => Some(Run::Items),
            Self::Verbatim(_) => Some(Run::Verbatim),
            _ => None,
        }
    }
}

impl Markup {
    /// `continues` says that the block joins the one before.
    pub(super) fn write(self, block: &Block, continues: bool, out: &mut String) {
        match self {
            Self::Markdown => write_markdown(block, continues, out),
            Self::Html => write_html(block, continues, out),
        }
    }
}

fn plain(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.text.as_str()).collect()
}

fn write_markdown(block: &Block, continues: bool, out: &mut String) {
    let text = match block {
        Block::Heading(level, text) => format!("{} {}\n", "#".repeat(*level), markdown(text)),
        Block::Paragraph(cells) if cells.iter().all(is_strong) => {
            format!("**{}**\n", markdown(&plain(cells)))
        }
        Block::Paragraph(cells) => markdown(&plain(cells)) + "\n",
        Block::Item(cells) => format!("- {}\n", markdown(&plain(cells))),
        // Indented, since no text can end such a block as it could end a fence.
        Block::Verbatim(cells) => format!("    {}\n", plain(cells).trim_end()),
        Block::Table(rows) => {
            let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
            let mut lines: Vec<String> = rows
                .iter()
                .map(|row| line(row.iter().map(|it| markdown(&it.text)).collect()))
                .collect();
            lines.insert(1, line(vec!["---".to_owned(); rows[0].len()]));
            lines.concat()
        }
    };
    if !out.is_empty() && !continues {
        // After a list, an indented line would be read as more of its last item.
        let follows_list = out.lines().next_back().is_some_and(|line| line.starts_with("- "));
        out.push_str(if follows_list && matches!(block, Block::Verbatim(_)) {
            "\n<!-- -->\n\n"
        } else {
            "\n"
        });
    }
    out.push_str(&text);
}

fn is_strong(cell: &Cell) -> bool {
    cell.text.is_empty() || matches!(cell.tone, Tone::Strong | Tone::Bad)
}

/// The text of cells, as Markdown that shows it as it is.
fn markdown(raw: &str) -> String {
    let text = raw.trim();
    let mut out = String::with_capacity(text.len());
    // At the start of a block these would begin a list or a rule.
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let marker = match text.len() - after_number.len() {
        0 => text.starts_with(['-', '+', '=']).then_some(0),
        digits => {
            (after_number.starts_with(". ") || after_number.starts_with(") ")).then_some(digits)
        }
    };
    for (at, c) in text.char_indices() {
        if "\\`*_[]<>#|!&~$@".contains(c) || marker == Some(at) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

fn write_html(block: &Block, continues: bool, out: &mut String) {
    let spans = |cells: &[Cell]| cells.iter().map(span).collect::<String>();
    let mut within = |tag: &str, inner: String| {
        let end = format!("</{tag}>\n");
        if continues && out.ends_with(&end) {
            out.truncate(out.len() - end.len());
        } else {
            out.push_str(&format!("<{tag}>"));
        }
        out.push_str(&format!("{inner}</{tag}>\n"));
    };
    match block {
        Block::Item(cells) => within("ul", format!("<li>{}</li>", spans(cells))),
        Block::Verbatim(cells) => within("pre", spans(cells) + "\n"),
        Block::Heading(level, text) => {
            out.push_str(&format!("<h{level}>{}</h{level}>\n", html(text)))
        }
        Block::Paragraph(cells) => out.push_str(&format!("<p>{}</p>\n", spans(cells))),
        Block::Table(rows) => {
            out.push_str("<div class=\"table\"><table>\n");
            for (at, row) in rows.iter().enumerate() {
                let tag = if at == 0 { "th" } else { "td" };
                let cells: String =
                    row.iter().map(|cell| format!("<{tag}>{}</{tag}>", span(cell))).collect();
                out.push_str(&format!("<tr>{cells}</tr>\n"));
            }
            out.push_str("</table></div>\n");
        }
    }
}

fn span(cell: &Cell) -> String {
    let class = match cell.tone {
        Tone::Plain => return html(&cell.text),
        Tone::Strong => "strong",
        Tone::Faint => "faint",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    };
    format!("<span class=\"{class}\">{}</span>", html(&cell.text))
}

/// Text that HTML shows as it is, in an element or a quoted attribute.
pub fn html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// One page that needs no other file. `body` is HTML.
pub fn html_document(title: &str, body: &str) -> String {
    let (title, style) = (html(&triage_text::printable(title)), include_str!("page.css"));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n{body}</body>\n</html>\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Page, Table};
    use triage_health::Next;

    fn page(markup: Markup) -> String {
        let mut page = Page::in_markup(markup);
        page.paragraph("", "1. <b>*a*</b>");
        page.paragraph("  - ", "x");
        page.paragraph("  - ", "- y");
        page.next("  next: ", &Next::command("ls <a>"));
        let mut table = Table::new(["H"]);
        table.row(["a|b"]);
        page.table(table);
        page.as_str().to_owned()
    }

    #[test]
    fn text_never_becomes_markup() {
        let expected = "1\\. \\<b\\>\\*a\\*\\</b\\>\n\n- x\n- \\- y\n\nnext:\n\n    ls <a>\n\n| H |\n| --- |\n| a\\|b |\n";
        assert_eq!(page(Markup::Markdown), expected);
        let html = page(Markup::Html);
        assert!(
            html.contains("<p>1. &lt;b&gt;*a*&lt;/b&gt;</p>\n<ul><li>x</li><li>- y</li></ul>"),
            "{html}"
        );
        assert!(html.contains("<pre>ls &lt;a&gt;\n</pre>"), "{html}");
    }
}
