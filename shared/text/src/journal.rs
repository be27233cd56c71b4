//! The header of a line of `journalctl`, in its forms `short`, `short-precise` and `short-iso`.

use jiff::civil;

use crate::klog::Stamp;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Entry<'a> {
    /// Only `short-iso` has a year and a zone.
    pub stamp: Stamp,
    pub host: &'a str,
    /// The program that wrote it, without its process ID.
    pub program: &'a str,
    pub message: &'a str,
}

pub fn parse(line: &str) -> Option<Entry<'_>> {
    let (stamp, rest) = stamp(line)?;
    let (host, rest) = word(rest)?;
    let (tag, message) = word(rest)?;
    let tag = tag.strip_suffix(':')?;
    let program = tag.split_once('[').map_or(tag, |(program, _)| program);
    Some(Entry { stamp, host, program, message })
}

/// The first word, and what follows it.
fn word(text: &str) -> Option<(&str, &str)> {
    text.trim_start().split_once([' ', '\t'])
}

fn stamp(line: &str) -> Option<(Stamp, &str)> {
    let (first, rest) = word(line)?;
    let Some(month) = MONTHS.iter().position(|month| *month == first) else {
        return Some((Stamp::Dated(first.parse().ok()?), rest));
    };
    let (day, rest) = word(rest)?;
    let (time, rest) = word(rest)?;
    let date = civil::Date::new(2000, i8::try_from(month + 1).ok()?, day.parse().ok()?).ok()?;
    Some((Stamp::Yearless(date.to_datetime(time.parse().ok()?)), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_the_same_entry() {
        let near = "2026-01-01T00:00:00Z".parse().unwrap();
        for header in [
            "Dec 05 23:04:05 w0 kubelet[7]:",
            "Dec  5 23:04:05 w0 kubelet:",
            "Dec 05 23:04:05.000006 w0 kubelet[7]:",
            "2025-12-06T01:04:05+0200 w0 kubelet[7]:",
            "2025-12-05T23:04:05.000006+00:00 w0 kubelet[7]:",
        ] {
            let line = format!("{header} a: b");
            let entry = parse(&line).expect(header);
            assert_eq!(crate::time(entry.stamp.near(near)), "2025-12-05T23:04:05Z", "{header}");
            assert_eq!((entry.host, entry.program, entry.message), ("w0", "kubelet", "a: b"));
        }
    }

    #[test]
    fn other_lines_are_no_entries() {
        for line in [
            "-- Logs begin at Tue 2021-08-03 09:10:29 UTC. --",
            "Feb 30 23:04:05 w0 kubelet[7]: a",
            "2025-12-05T23:04:05Z E1205 23:04:05.5 1 a.go:1] b",
            "Dec 05 23:04:05 w0",
        ] {
            assert_eq!(parse(line), None, "{line}");
        }
    }
}
