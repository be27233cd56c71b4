//! Blocks as Markdown.

use super::block::{Block, Look, Section};
use super::html;
use super::paths::ShortPaths;
use crate::report::cell::{Cell, Tone};

/// `continues` says that the block joins the one before.
pub fn write(block: &Block, continues: bool, paths: &ShortPaths, out: &mut String) {
    let Some(text) = text_of(block, paths) else { return };
    if !out.is_empty() && !continues {
        // After a list, an indented line would be read as more of its last item.
        let follows_list = out.lines().next_back().is_some_and(|line| line.starts_with("- "));
        let is_indented = matches!(block, Block::Verbatim(_) | Block::Command(_));
        out.push_str(if follows_list && is_indented { "\n<!-- -->\n\n" } else { "\n" });
    }
    out.push_str(&text);
}

fn text_of(block: &Block, paths: &ShortPaths) -> Option<String> {
    let plain = |cells: &[Cell]| paths.apply(&String::from_iter(cells.iter().map(|it| &*it.text)));
    let prose = |cells: &[Cell]| escape(&plain(cells));
    // Indented, since no text can end such a block as it could end a fence.
    let indented = |cells: &[Cell]| format!("    {}\n", plain(cells).trim_end());
    Some(match block {
        Block::Heading(level, cells) => format!("{} {}\n", "#".repeat(*level), prose(cells)),
        Block::Paragraph(cells) if cells.iter().all(is_strong) => format!("**{}**\n", prose(cells)),
        Block::Paragraph(cells) => prose(cells) + "\n",
        Block::Item(cells) => format!("- {}\n", prose(cells)),
        Block::Verbatim(cells) => indented(cells),
        Block::Command(cell) => indented(std::slice::from_ref(cell)),
        Block::Table(rows) => {
            let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
            let mut lines =
                Vec::from_iter(rows.iter().map(|row| line(row.chunks(1).map(prose).collect())));
            lines.insert(1, line(vec!["---".to_owned(); rows[0].len()]));
            lines.concat()
        }
        Block::Start(Section { look: Look::Folded(title), .. }) => {
            format!("<details><summary>{}</summary>\n", html::escape(&paths.apply(&title.text)))
        }
        Block::End(Section { look: Look::Folded(_), .. }) => "</details>\n".to_owned(),
        Block::Links(_) | Block::Start(_) | Block::End(_) => return None,
    })
}

fn is_strong(cell: &Cell) -> bool {
    cell.text.is_empty() || matches!(cell.tone, Tone::Strong | Tone::Bad)
}

/// Markdown that shows the text as it is.
fn escape(raw: &str) -> String {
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
