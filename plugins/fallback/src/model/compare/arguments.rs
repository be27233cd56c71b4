//! A container's arguments, by their flags.

use std::collections::BTreeMap;

use serde_json::Value;
use triage_text::redact::{self, is_secret_flag, sounds_secret};

use super::path::Segment;

/// Each flag with its values, and the rest as `script`: most operands start from a shell script
/// whose last line holds every flag.
pub fn by_flag(items: &[Value]) -> Option<BTreeMap<Segment, Value>> {
    let (mut flags, mut script) = (Vec::new(), Vec::new());
    for item in with_secrets_joined(items.iter().map(Value::as_str).collect::<Option<_>>()?) {
        if is_flag(&item) {
            flags.push(item);
        } else {
            script.extend(take_flags(&item, &mut flags));
        }
    }
    let mut values: BTreeMap<Segment, Vec<&str>> = BTreeMap::new();
    for flag in &flags {
        let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
        values.entry(Segment::Item(name.into())).or_default().push(value);
    }
    let mut all =
        BTreeMap::from_iter(values.into_iter().map(|(flag, list)| (flag, Value::from(list))));
    if !script.is_empty() {
        all.insert(Segment::Item("script".into()), Value::from(script.join("\n") + "\n"));
    }
    Some(all)
}

fn is_flag(word: &str) -> bool {
    (word.starts_with("--") && word.len() > 2) || word.starts_with("-v=")
}

/// Adds a script's flags to `flags`, and returns what is left of its lines.
fn take_flags(script: &str, flags: &mut Vec<String>) -> Vec<String> {
    let mut left = Vec::new();
    for line in with_secrets_on_one_line(script) {
        let words = line.split_whitespace().filter(|word| *word != "\\").collect();
        let (in_line, rest): (Vec<String>, Vec<String>) =
            with_secrets_joined(words).into_iter().partition(|word| is_flag(word));
        flags.extend(in_line);
        if !rest.is_empty() {
            left.push(rest.join(" "));
        }
    }
    // The mask finds a secret by the text around it, so such a script stays as it is.
    if redact::has_secret(script) { vec![script.trim_end().to_owned()] } else { left }
}

fn has_open_secret(flag: &str) -> bool {
    let Some((name, value)) = flag.split_once('=') else { return false };
    let is_open = |quote| value.starts_with(quote) && value.matches(quote).count() == 1;
    flag.starts_with('-') && sounds_secret(name) && (is_open('"') || is_open('\''))
}

/// A secret is masked by its flag's name, so the next word stays with the flag, as do the other
/// words inside its quotes.
fn with_secrets_joined(words: Vec<&str>) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(last) if is_secret_flag(last) && !word.starts_with("--") => {
                last.extend(["=", word]);
            }
            Some(last) if has_open_secret(last) => last.extend([" ", word]),
            _ => joined.push(word.to_owned()),
        }
    }
    joined
}

/// A script's lines. One that ends in a secret's flag goes on with the next.
fn with_secrets_on_one_line(script: &str) -> Vec<String> {
    let goes_on = |line: &str| {
        let last = line.strip_suffix('\\').and_then(|line| line.split_whitespace().next_back());
        last.is_some_and(is_secret_flag)
    };
    let lines: Vec<&str> = script.lines().collect();
    lines.chunk_by(|line, _| goes_on(line)).map(|lines| lines.join(" ")).collect()
}
