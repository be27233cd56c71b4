//! Blocks as HTML, and the page around them.

use super::block::{Block, Look, Section};
use super::paths::ShortPaths;
use crate::report::cell::{Cell, Tone};

/// A cell with no more than this, such as a date, stays on one line.
const SHORT_WORD: usize = 12;

/// A part of a page that a script draws from data.
#[derive(Debug, Clone, Copy)]
pub struct Widget {
    pub html: &'static str,
    pub style: &'static str,
    /// It runs after `page.js`, and finds its data in the element `#data`.
    pub script: &'static str,
}

/// `continues` says that the block joins the one before.
pub fn write(block: &Block, continues: bool, paths: &ShortPaths, out: &mut String) {
    let spans = |cells: &[Cell]| String::from_iter(cells.iter().map(|cell| span(cell, paths)));
    let html = match block {
        Block::Item(cells) => run("ul", &format!("<li>{}</li>", spans(cells)), continues, out),
        Block::Verbatim(cells) => run("pre", &(spans(cells) + "\n"), continues, out),
        Block::Command(cell) => {
            format!("<div class=\"command\"><pre>{}</pre></div>", span(cell, paths))
        }
        Block::Heading(level, cells) => format!("<h{level}>{}</h{level}>", spans(cells)),
        Block::Paragraph(cells) => format!("<p>{}</p>", spans(cells)),
        Block::Table(rows) => table(rows, paths),
        Block::Links(cells) => format!("<nav>{}</nav>", spans(cells)),
        Block::Start(Section { id, look }) => match (escape(id), look) {
            (id, Look::Plain) => format!("<section id=\"{id}\">"),
            (id, Look::Card(tone)) => {
                format!("<section id=\"{id}\" class=\"card is-{}\">", class(*tone))
            }
            (id, Look::Folded(title)) => {
                format!("<details id=\"{id}\"><summary>{}</summary>", span(title, paths))
            }
        },
        Block::End(Section { look: Look::Folded(_), .. }) => "</details>".to_owned(),
        Block::End(_) => "</section>".to_owned(),
    };
    out.push_str(&html);
    out.push('\n');
}

/// An element with this inside. If it continues the one before, that one's end is taken back.
fn run(tag: &str, inner: &str, continues: bool, out: &mut String) -> String {
    match out.strip_suffix(&format!("</{tag}>\n")).filter(|_| continues) {
        Some(open) => {
            out.truncate(open.len());
            format!("{inner}</{tag}>")
        }
        None => format!("<{tag}>{inner}</{tag}>"),
    }
}

fn table(rows: &[Vec<Cell>], paths: &ShortPaths) -> String {
    let mut html = String::from("<div class=\"table\"><table>\n");
    for (at, row) in rows.iter().enumerate() {
        let tag = if at == 0 { "th" } else { "td" };
        let cells = row.iter().map(|cell| {
            let is_word = cell.text.len() <= SHORT_WORD && !cell.text.contains(' ');
            let class = if is_word { " class=\"word\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", span(cell, paths))
        });
        html += &format!("<tr>{}</tr>\n", String::from_iter(cells));
    }
    html + "</table></div>"
}

fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Strong => "strong",
        Tone::Faint => "faint",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    }
}

fn span(cell: &Cell, paths: &ShortPaths) -> String {
    let text = escape(&paths.apply(&cell.text));
    match (&cell.link, cell.tone) {
        (Some(place), _) => format!("<a href=\"#{}\">{text}</a>", escape(place)),
        (None, Tone::Plain) => text,
        (None, tone) => format!("<span class=\"{}\">{text}</span>", class(tone)),
    }
}

/// Text that HTML shows as it is, in an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A widget's elements, and its data.
pub fn widget(widget: &Widget, json: &str) -> String {
    // With no `<` left, nothing in the data can end its element.
    let data = json.replace('<', "\\u003c");
    format!("{}<script id=\"data\" type=\"application/json\">{data}</script>\n", widget.html)
}

/// One page that needs no other file.
pub fn document(title: &str, body: &str, widget: Option<&Widget>) -> String {
    let (style, script) = widget.map_or(("", ""), |own| (own.style, own.script));
    format!(
        include_str!("page.html"),
        title = escape(title),
        style = [include_str!("page.css"), style].concat(),
        body = body,
        script = [include_str!("page.js"), script, "showAddress();\n"].concat(),
    )
}
