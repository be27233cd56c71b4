//! The smallest piece of a page.

use owo_colors::Style;
use triage_health::Severity;
use triage_text::printable;

/// Colour says nothing that the words do not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Bad,
}

impl Tone {
    pub(super) fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => Style::new().green(),
            Self::Warning => Style::new().yellow(),
            Self::Bad => Style::new().red().bold(),
        }
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Info => Self::Plain,
            Severity::Warning => Self::Warning,
            Severity::Error => Self::Bad,
        }
    }
}

/// A piece of text in one tone. Whatever it was made from, it is safe for a terminal.
#[derive(Debug, Clone, Default)]
pub struct Cell {
    pub(super) text: String,
    pub(super) tone: Tone,
    pub(super) link: Option<String>,
}

impl Cell {
    pub fn new(text: impl AsRef<str>, tone: Tone) -> Self {
        Self { text: printable(text.as_ref()).into_owned(), tone, link: None }
    }

    /// In HTML it leads to `place`, which is what follows `#` in the page's address.
    pub fn link(text: impl AsRef<str>, place: impl Into<String>) -> Self {
        Self { link: Some(place.into()), ..Self::from(text) }
    }

    /// For a part of a cell's text, which is safe already.
    pub(super) fn of_safe(text: String, tone: Tone) -> Self {
        Self { text, tone, link: None }
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::new(text, Tone::Plain)
    }
}

/// Breaks only at spaces, so that names can be copied, unless `break_words` and a word is too long.
pub(super) fn wrap(text: &str, width: usize, break_words: bool) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(break_words)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}
