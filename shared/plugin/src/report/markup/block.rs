//! The parts that a document is made of.

use crate::report::cell::{Cell, Tone};

pub enum Block<'a> {
    Heading(usize, &'a [Cell]),
    Paragraph(&'a [Cell]),
    Item(&'a [Cell]),
    /// A line of a picture, which keeps its spaces.
    Verbatim(&'a [Cell]),
    Command(&'a Cell),
    /// The first row holds the headers.
    Table(&'a [Vec<Cell>]),
    /// A row of links. Only HTML has it.
    Links(&'a [Cell]),
    Start(&'a Section),
    End(&'a Section),
}

/// Blocks that a link can lead to.
pub struct Section {
    /// What follows `#` in its address.
    pub id: String,
    pub look: Look,
}

pub enum Look {
    Plain,
    /// A box, in the colour of this tone.
    Card(Tone),
    /// Only this title shows, until the reader opens it.
    Folded(Cell),
}

/// Blocks that join when they follow each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Run {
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
