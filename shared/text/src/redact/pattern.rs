//! What the masks need of regular expressions.

use regex::{Captures, Match, Regex};

pub(super) fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The groups that matched, each with its name, which may be empty.
pub(super) fn groups<'a>(
    pattern: &'a Regex,
    captures: &Captures<'a>,
) -> impl Iterator<Item = (&'a str, Match<'a>)> {
    let all = pattern.capture_names().zip(captures.iter()).skip(1);
    all.filter_map(|(name, group)| Some((name.unwrap_or_default(), group?)))
}
