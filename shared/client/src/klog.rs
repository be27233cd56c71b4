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
    let fits = |at: usize| {
        let is_like = |(byte, shape): (&u8, &u8)| {
            if *shape == b'0' { byte.is_ascii_digit() } else { byte == shape }
        };
        Level::of(bytes[at]).is_some()
            && (at == 0 || bytes[at - 1] == b' ')
            && (bytes.get(at + 1..=at + SHAPE.len()))
                .is_some_and(|time| time.iter().zip(SHAPE).all(is_like))
    };
    let at = (0..bytes.len().min(PREFIX_BYTES)).find(|&at| fits(at))?;
    let (prefix, rest) = (&line[..at], &line[at + 1..]);
    let two = |at: usize| rest[at..at + 2].parse::<i8>().ok();
    let (fraction, _) = rest[SHAPE.len()..].split_once(' ')?;
    let nanos = fraction
        .parse::<u32>()
        .ok()?
        .checked_mul(10_u32.pow(9_u32.checked_sub(fraction.len().try_into().ok()?)?))?;
    let nanos = nanos.try_into().ok()?;
    let time = civil::DateTime::new(2000, two(0)?, two(2)?, two(5)?, two(8)?, two(11)?, nanos);
    let own = Stamp::Yearless(time.ok()?);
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

/// A line that continues a message, without what `logs --prefix --timestamps` put before it.
pub fn continuation(line: &str) -> &str {
    let line = match line.strip_prefix("[pod/").and_then(|rest| rest.split_once(']')) {
        Some((_, rest)) => rest.strip_prefix(' ').unwrap_or(rest),
        None => line,
    };
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    if first.parse::<Timestamp>().is_ok() { rest } else { line }
}
