//! Cluster text made safe to show, and the wording of counts and times.

mod cut;
pub mod journal;
pub mod klog;
pub mod redact;

use std::borrow::Cow;
use std::fmt::Write;

pub use cut::{cut_middle, shorten};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer};

/// Whether a terminal would obey this character, hide it, or reorder the line by it.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// As `String::from_utf8_lossy`, which is several times slower on valid text.
pub fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// One line that a terminal only displays: secrets masked, and control characters as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let masked = redact::text(text);
    if !masked.contains(is_unprintable) {
        return masked;
    }
    let mut out = String::with_capacity(masked.len());
    for c in masked.chars() {
        if is_unprintable(c) { out.extend(c.escape_default()) } else { out.push(c) }
    }
    Cow::Owned(out)
}

/// JSON text with the unprintable characters that JSON allows raw written as `\uXXXX`.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    let is_raw = |c: char| c >= '\u{7f}' && is_unprintable(c);
    if (json.is_ascii() && !json.contains('\u{7f}')) || !json.contains(is_raw) {
        return Cow::Borrowed(json);
    }
    let mut out = String::with_capacity(json.len());
    for c in json.chars() {
        if is_raw(c) {
            let _ = write!(out, "\\u{:04x}", c as u32);
        } else {
            out.push(c);
        }
    }
    Cow::Owned(out)
}

/// JSON text as it may be printed: masked, and then made printable.
pub fn safe_json(mut json: String) -> String {
    if let Cow::Owned(masked) = redact::text(&json) {
        json = masked;
    }
    if let Cow::Owned(escaped) = printable_json(&json) {
        json = escaped;
    }
    json
}

/// One word of a shell command, quoted if the shell would otherwise read anything into it.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:=@,+%".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) && !word.starts_with('=') {
        return Cow::Borrowed(word);
    }
    if !word.contains(is_unprintable) {
        return Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")));
    }
    let mut out = String::from("$'");
    for c in word.chars() {
        if is_unprintable(c) || matches!(c, '\'' | '\\') {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(out, "\\{byte:03o}");
            }
        } else {
            out.push(c);
        }
    }
    Cow::Owned(out + "'")
}

/// Percent-encodes one segment or query value of a URL.
pub fn url_component(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}

/// What follows the first `start`.
pub fn after<'a>(message: &'a str, start: &str) -> Option<&'a str> {
    Some(message.split_once(start)?.1)
}

pub fn between<'a>(message: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(after(message, start)?.split_once(end)?.0)
}

pub fn has_any(message: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| message.contains(sign))
}

/// What follows the last `/` of a path, or of `TYPE/NAME`.
pub fn last_part(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, last)| last)
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A headline as a sentence. Only one of the `words` gets a capital: a name keeps its spelling.
pub fn sentence(headline: &str, words: &[&str]) -> String {
    match headline.split_once(' ') {
        Some((first, _)) if words.contains(&first) => capital(headline) + ".",
        _ => format!("{headline}."),
    }
}

/// `1 node`, `3 nodes`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// `a, b, c and 4 more`.
pub fn some_of<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Each run of white space as one space.
pub fn one_line(text: &str) -> String {
    redact::text(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The two largest units: `200ms`, `47s`, `7m59s`, `3h5m`, `12d4h`.
pub fn duration(duration: SignedDuration) -> String {
    let sign = if duration.is_negative() { "-" } else { "" };
    let pair = |major: u64, unit: &str, minor: u64, minor_unit: &str| match minor {
        0 => format!("{sign}{major}{unit}"),
        _ => format!("{sign}{major}{unit}{minor}{minor_unit}"),
    };
    let duration = duration.unsigned_abs();
    match duration.as_secs() {
        0 if duration.as_millis() > 0 => format!("{sign}{}ms", duration.as_millis()),
        s @ 0..60 => format!("{sign}{s}s"),
        s @ 60..3600 => pair(s / 60, "m", s % 60, "s"),
        s @ 3600..172_800 => pair(s / 3600, "h", s % 3600 / 60, "m"),
        s => pair(s / 86_400, "d", s % 86_400 / 3600, "h"),
    }
}

/// RFC 3339 in UTC, to the second.
pub fn time(at: Timestamp) -> String {
    format!("{at:.0}")
}

/// A flag's duration as kubectl reads it: `5` is seconds, and `1m30s` is valid.
pub fn parse_duration(text: &str) -> Result<std::time::Duration, String> {
    let parsed = match text.parse() {
        Ok(seconds) => Ok(SignedDuration::from_secs(seconds)),
        Err(_) => text.parse::<SignedDuration>(),
    };
    let a_year = std::time::Duration::from_secs(365 * 86_400);
    parsed
        .ok()
        .and_then(|duration| duration.try_into().ok())
        .filter(|duration| *duration <= a_year)
        .ok_or_else(|| "expected a duration of up to a year, such as 30s, 5m or 1h30m".to_owned())
}

/// A flag's long duration: `90m`, `21d`, `1d12h`, `6w` or `2y`. A year is 365 days, and a month 30.
pub fn parse_period(text: &str) -> Result<std::time::Duration, String> {
    const DAY: i64 = 86_400;
    let duration = |span: jiff::Span| {
        let days = i64::from(span.get_years()) * 365 + i64::from(span.get_months()) * 30;
        let rest = span.years(0).months(0).to_duration(jiff::SpanRelativeTo::days_are_24_hours());
        let total = rest.ok()?.checked_add(SignedDuration::from_secs(days * DAY))?;
        if total.as_secs() > 100 * 365 * DAY {
            return None;
        }
        std::time::Duration::try_from(total).ok()
    };
    (text.parse().ok().and_then(duration)).ok_or_else(|| {
        "expected a duration with its unit, of up to 100 years, such as 12h, 21d or 6w".to_owned()
    })
}

/// A flag's time.
pub fn parse_time(text: &str) -> Result<Timestamp, String> {
    text.parse().map_err(|_| "expected a time with a zone, such as 2024-10-24T14:45:15Z".to_owned())
}

/// For `#[serde(deserialize_with)]`: Go writes an empty list or map as `null`.
pub fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_may_last_days_or_years() {
        let hours = |text| parse_period(text).map(|span| span.as_secs() / 3600).ok();
        let read = ["120m", "21d", "1d12h", "6w", "400d", "2y", "3mo", "0s"].map(hours);
        assert_eq!(read, [2, 504, 36, 1008, 9600, 17520, 2160, 0].map(Some));
        // A bare number could mean days or seconds.
        assert_eq!(["21", "-1d", "", "soon", "101y"].map(hours), [None; 5]);
    }

    #[test]
    fn control_characters_become_escapes() {
        assert_eq!(printable("a\x1b[2J\nb\u{202e}é"), r"a\u{1b}[2J\nb\u{202e}é");
        assert_eq!(printable_json("\"\u{9b}é\""), "\"\\u009bé\"");
    }

    #[cfg(unix)]
    #[test]
    fn a_shell_reads_each_word_back_unchanged() {
        let words =
            ["", "a b", "it's", "$(id)", "`id`", "a\nb'\\\x1b1", "*", "~", "!x", "é\u{202e}"];
        for word in words {
            let script = format!("printf %s {}", shell_word(word));
            assert!(!script.contains(is_unprintable));
            let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), word);
        }
    }

    #[test]
    fn durations_keep_two_units() {
        let shown = [200, 0, 47_000, 479_000, 3_600_000, 1_051_200_000, -61_000]
            .map(|ms| duration(SignedDuration::from_millis(ms)));
        assert_eq!(shown, ["200ms", "0s", "47s", "7m59s", "1h", "12d4h", "-1m1s"]);
    }

    #[test]
    fn durations_are_read_as_kubectl_reads_them() {
        assert_eq!(parse_duration("5").unwrap().as_secs(), 5);
        assert_eq!(parse_duration("1m30s").unwrap().as_secs(), 90);
        assert!(parse_duration("-5").is_err());
        assert!(parse_duration("soon").is_err());
    }
}
