//! The header of a klog line, and the year that it lacks.

use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp, civil};

/// `0` stands for any digit. The severity's letter comes before it.
const SHAPE: &[u8] = b"0000 00:00:00.";
/// A runtime's time and a pod's name may stand before the header.
const PREFIX_BYTES: usize = 300;

/// When a line was logged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stamp {
    Dated(Timestamp),
    /// In a leap year that stands for any. klog's zone is taken as UTC.
    Yearless(civil::DateTime),
}

impl Stamp {
    /// Takes the year that puts it nearest to `near`, so that a log may cross New Year.
    pub fn near(self, near: Timestamp) -> Timestamp {
        let time = match self {
            Self::Dated(at) => return at,
            Self::Yearless(time) => time,
        };
        let year = Offset::UTC.to_datetime(near).year();
        let reach = if (time.month(), time.day()) == (2, 29) { 4 } else { 1 };
        (year - reach..=year + reach)
            .filter_map(|year| Offset::UTC.to_timestamp(time.with().year(year).build().ok()?).ok())
            .min_by_key(|at| at.duration_since(near).abs())
            .unwrap_or(near)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Info,
    Warning,
    Error,
    Fatal,
}

impl Level {
    fn of(letter: u8) -> Option<Self> {
        match letter {
            b'I' => Some(Self::Info),
            b'W' => Some(Self::Warning),
            b'E' => Some(Self::Error),
            b'F' => Some(Self::Fatal),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Record<'a> {
    /// What stands before the header, such as a runtime's time.
    pub prefix: &'a str,
    pub level: Level,
    pub stamp: Stamp,
    /// What follows the source position.
    pub text: &'a str,
}

pub fn parse(line: &str) -> Option<Record<'_>> {
    let bytes = line.as_bytes();
    let at = (0..bytes.len().min(PREFIX_BYTES)).find(|&at| is_header_at(bytes, at))?;
    let (prefix, rest) = (&line[..at], &line[at + 1..]);
    let own = Stamp::Yearless(yearless_time(rest)?);
    let (_, text) = rest.split_once("] ")?;
    let record = Record { prefix, level: Level::of(bytes[at])?, stamp: own, text };

    let Some(dated) = prefix.split(' ').find_map(|word| word.parse::<Timestamp>().ok()) else {
        return Some(record);
    };
    // The line's own time is the same in every copy of the log, with or without a prefix.
    let own = own.near(dated);
    let agrees = own.duration_since(dated).abs() < SignedDuration::from_secs(1);
    Some(Record { stamp: Stamp::Dated(if agrees { own } else { dated }), ..record })
}

fn is_header_at(line: &[u8], at: usize) -> bool {
    if Level::of(line[at]).is_none() || (at > 0 && line[at - 1] != b' ') {
        return false;
    }
    let Some(time) = line.get(at + 1..=at + SHAPE.len()) else { return false };
    let is_like =
        |(byte, shape): (&u8, &u8)| byte == shape || (*shape == b'0' && byte.is_ascii_digit());
    time.iter().zip(SHAPE).all(is_like)
}

/// The text begins in [`SHAPE`].
fn yearless_time(text: &str) -> Option<civil::DateTime> {
    let two = |at: usize| text[at..at + 2].parse::<i8>().ok();
    let (fraction, _) = text[SHAPE.len()..].split_once(' ')?;
    let missing_digits = 9_u32.checked_sub(fraction.len().try_into().ok()?)?;
    let nanos = fraction.parse::<u32>().ok()?.checked_mul(10_u32.pow(missing_digits))?;
    let nanos = nanos.try_into().ok()?;
    civil::DateTime::new(2000, two(0)?, two(2)?, two(5)?, two(8)?, two(11)?, nanos).ok()
}

/// A line that continues a message, without what `logs --prefix --timestamps` put before it.
pub fn continuation(line: &str) -> &str {
    let line = match line.strip_prefix("[pod/").and_then(|rest| rest.split_once(']')) {
        Some((_, rest)) => rest.strip_prefix(' ').unwrap_or(rest),
        None => line,
    };
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    if first.parse::<Timestamp>().is_ok() { rest } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_has_a_level_a_real_time_and_a_word_of_its_own() {
        let time = |nanos| Some(Stamp::Yearless(civil::datetime(2000, 2, 29, 3, 4, 5, nanos)));
        for (line, expected) in [
            ("I0229 03:04:05.000006 1 a.go:1] b", time(6000)),
            ("pod E0229 03:04:05.5 1 a.go:1] b", time(500_000_000)),
            ("podE0229 03:04:05.5 1 a.go:1] b", None),
            ("X0229 03:04:05.5 1 a.go:1] b", None),
            ("I0230 03:04:05.5 1 a.go:1] b", None),
            ("I0229 03:04:05.0123456789 1 a.go:1] b", None),
            ("I0229 03:04", None),
        ] {
            assert_eq!(parse(line).map(|record| record.stamp), expected, "{line}");
        }
    }
}
