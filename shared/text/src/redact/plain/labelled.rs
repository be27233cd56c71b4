//! The value of a key, a flag or a variable whose name says that it is secret.

use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;

use super::shapes::is_word;
use crate::redact::keys::Destination;
use crate::redact::pattern::{compile, groups};

pub(super) fn find(text: &str, destination: Destination, found: &mut Vec<Range<usize>>) {
    static LABELS: [OnceLock<Regex>; 2] = [const { OnceLock::new() }; 2];
    static VALUES: [OnceLock<Regex>; 2] = [const { OnceLock::new() }; 2];
    let labels = LABELS[destination as usize]
        .get_or_init(|| compile(&format!(r#"{}[ \t\r\n=:"'\\,]"#, destination.key_pattern())));
    let is_in_key = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let mut from = 0;
    while let Some(label) = labels.find_at(text, from) {
        from = label.end() - 1;
        let before = text[..label.start()].trim_end_matches(is_in_key);
        let key = Key { before, name: &text[before.len()..from] };
        let values = VALUES[destination as usize].get_or_init(|| value_pattern(destination));
        if let Some(place) = key.secret_in(&text[label.start()..], values)
            && !place.is_empty()
        {
            from = label.start() + place.end;
            found.push(label.start() + place.start..from);
        }
    }
}

/// A label and its value. The name of the group that matches tells the value's form.
fn value_pattern(destination: Destination) -> Regex {
    let label = destination.key_pattern();
    // In quotes, which are escaped if this is a piece of JSON. A cut text lacks the last one.
    let quoted = r#""((?:[^"\\\n]|\\.)*)|'((?:[^'\n]|'')*)|\\+"((?:[^"\\\n]|\\+[^"\\\n])*)"#;
    let bare = r#"(?:[^\s"'\\]|\\+[^\s"'\\])(?:[^\s"\\]|\\+[^\s"\\])*"#;
    let (quote, gap) = (r#"\\*["']"#, r"(?:\s|\\+[nrt])");
    let forms = [
        // password=x, password = "x"
        format!(
            r"(?:[ \t]*=[ \t]*(?:{quoted})|=(?<assigned>{bare})|[ \t]*=[ \t]*(?<spaced>{bare}))"
        ),
        // "password": "x", and "name": "PASSWORD", "value": "x"
        format!(r"{quote}(?:,{gap}*{quote}value{quote})? *:(?:{gap}|\[)*(?:{quoted})"),
        // YAML's block, its quoted or plain value, and its environment variable.
        r": [|>][-+]?\r?\n(?<block>[ \t]+[^\r\n]+)".to_owned(),
        format!(r"(?:{quote})?,?(?:\r?\n|\\+n)[ \t]+value: +(?:{quoted}|(?<variable>[^\r\n]+))"),
        format!(r":[ \t]*(?:{quoted}|(?<colon>{bare}))"),
        // A flag's value as the next word, or the next item of a list.
        format!(
            r"(?:{quote},{gap}*|(?:{quote})?(?:\r?\n|\\+n)[ \t]*- +|[ \t]+(?:\\\r?\n[ \t]*)?)(?<argument>)(?:{quoted}|({bare}))"
        ),
    ];
    compile(&format!("^{label}(?:{})", forms.join("|")))
}

struct Key<'a> {
    before: &'a str,
    name: &'a str,
}

impl Key<'_> {
    /// Whether it stands where YAML has a key.
    fn begins_line(&self) -> bool {
        let before = self.before.trim_end_matches([' ', '\t', '-']);
        before.is_empty()
            || before.ends_with('\n')
            || before.ends_with("\\n")
            || (before.ends_with('\\') && self.name.starts_with('n'))
            || self.before.ends_with("  ")
    }

    /// `bindPassword` or `client_secret`, which no sentence ends in.
    fn is_never_a_word(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        (name.ends_with("password") && name != "password")
            || (Destination::Printed.is_secret(&name) && name.ends_with("secret"))
    }

    /// The place of its secret value in `rest`, which begins in the key's last word.
    fn secret_in(&self, rest: &str, values: &Regex) -> Option<Range<usize>> {
        let captures = values.captures(rest)?;
        let mut groups = groups(values, &captures);
        let (form, mut value) = groups.next()?;
        if form == "argument" {
            (_, value) = groups.next()?;
        }
        let (lead, onward) = rest.split_at(value.start());
        let text = value.as_str();
        let secret = match form {
            "block" => return Some(block(rest, value.range())),
            "spaced" if text.starts_with("--") => return None,
            "assigned" | "spaced" if text.starts_with('=') => return None,
            "assigned" | "spaced" => without_next_parameter(text),
            "argument" if !self.takes_argument(text) => return None,
            "colon" => self.after_colon(lead, text, onward)?,
            "" if self.names_a_secret_object(lead) => return None,
            _ => text,
        };
        if self.is_no_value(secret) {
            return None;
        }
        Some(value.start()..value.start() + secret.len())
    }

    fn takes_argument(&self, word: &str) -> bool {
        self.name.starts_with('-') && !word.starts_with("--") && !is_grammar(word)
    }

    /// As in the sentence `cannot sync secret: "etcd-peer"`. `lead` ends before the value.
    fn names_a_secret_object(&self, lead: &str) -> bool {
        let sign = lead.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "-_".contains(c));
        sign.starts_with(':') && !Destination::Printed.is_secret(self.name) && !self.begins_line()
    }

    /// The secret of `KEY: WORD`, which may be YAML or a sentence. `onward` begins with the word.
    fn after_colon<'t>(&self, lead: &str, word: &'t str, onward: &'t str) -> Option<&'t str> {
        let line = || onward.lines().next().unwrap_or_default().trim_end();
        if word.starts_with(['{', '[', '#']) {
            return None;
        }
        if self.name.eq_ignore_ascii_case("token") && is_cause(line()) {
            return None;
        }
        if self.begins_line() && lead.ends_with([' ', '\t']) {
            return Some(line());
        }
        if self.is_never_a_word() {
            return Some(word);
        }
        if !lead.ends_with(' ') {
            // Go prints a struct as `{User:jo Password:x}`.
            return (self.name == "Password").then_some(word.trim_end_matches('}'));
        }
        let is_prose =
            is_word(word) || word.contains("://") || word.starts_with('/') || word.ends_with(':');
        (!is_prose && Destination::Printed.is_secret(self.name)).then_some(word)
    }

    /// A switch, a shell's expansion, or the shell's folder.
    fn is_no_value(&self, text: &str) -> bool {
        matches!(text, "true" | "false" | "null")
            || text.starts_with("$(")
            || text.starts_with("${")
            || (self.name.eq_ignore_ascii_case("pwd") && text.starts_with('/'))
    }
}

/// Whether the rest of the line after `token:` says what went wrong. A token has no spaces, and is
/// no error's name, such as `Unauthorized` or `invalid_grant`.
fn is_cause(line: &str) -> bool {
    const VERDICTS: [&str; 5] = ["unauthorized", "forbidden", "expired", "invalid", "denied"];
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let is_sentence = is_word(first) && first != "Bearer" && rest.starts_with(char::is_alphabetic);
    let name = first.split(|c| "\\,;:)]}'".contains(c)).next().unwrap_or_default();
    let name = name.trim_end_matches('.').to_lowercase();
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    is_sentence || (is_name && name.split('_').any(|word| VERDICTS.contains(&word)))
}

/// A YAML block: its first line, and those below it that are indented as far.
fn block(text: &str, first: Range<usize>) -> Range<usize> {
    let line = &text[first.clone()];
    let indent = &line[..line.len() - line.trim_start().len()];
    let lines =
        text[first.start..].split_inclusive('\n').take_while(|line| line.starts_with(indent));
    let end = first.start + lines.map(str::len).sum::<usize>();
    first.start + indent.len()..text[..end].trim_end().len()
}

/// In `token=a&limit=1` the secret ends at the `&`, and in `password=a&b` it does not. A quote that
/// closes something around it is no part of it either.
fn without_next_parameter(value: &str) -> &str {
    let next = value.match_indices('&').find(|(at, _)| begins_parameter(&value[at + 1..]));
    value[..next.map_or(value.len(), |(at, _)| at)].trim_end_matches('\'')
}

fn begins_parameter(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    text.trim_start_matches(is_in_name).starts_with('=')
}

/// What follows a flag's name in a sentence about it.
fn is_grammar(word: &str) -> bool {
    const WORDS: &str = "and are as but can cannot does flag flags for from has if in instead is may must needs not of on option or requires should that the to was when with without";
    WORDS.split(' ').any(|known| known == word.trim_end_matches(['.', ',', ':', ';']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_ends_where_its_form_says() {
        for (text, expected) in [
            ("token=a&limit=1", Some("a")),
            ("password=a&b next", Some("a&b")),
            ("password==a", None),
            ("password = --other", None),
            ("--password a b", Some("a")),
            ("--password is required", None),
            ("password a", None),
            ("password: a b ", Some("a b")),
            ("password: {a}", None),
            ("bad bindPassword: a b", Some("a")),
            ("{User:jo Password:a}", Some("a")),
            ("bad token: a1B2c3D4 b", Some("a1B2c3D4")),
            ("bad token: /a1/B2/c3", None),
            ("bad secret: a1B2c3D4", None),
            ("bad secret: 'a'", None),
            ("secret: 'a'", Some("a")),
            ("password: |\n  a\n  b\nc: d", Some("a\n  b")),
            ("password=${A}", None),
        ] {
            let mut found = Vec::new();
            find(text, Destination::Stored, &mut found);
            assert_eq!(found.pop().map(|place| &text[place]), expected, "{text}");
        }
    }
}
