//! When saved evidence was collected.

use jiff::{SignedDuration, Timestamp};

/// Fields that record a moment that has passed. Others, such as an expiry, may have lain ahead.
const PAST_FIELDS: [&str; 16] = [
    "creationTimestamp",
    "lastTransitionTime",
    "lastUpdateTime",
    "lastHeartbeatTime",
    "renewTime",
    "firstTimestamp",
    "lastTimestamp",
    "deprecatedLastTimestamp",
    "eventTime",
    "lastObservedTime",
    "startedTime",
    "completionTime",
    "lastFailedTime",
    "startTime",
    "startedAt",
    "finishedAt",
];

/// The newest time that an object's JSON records, up to `wall_clock`.
pub(crate) fn newest_in(json: &str, wall_clock: Timestamp) -> Option<Timestamp> {
    let time_at = |quote: usize| {
        let before = json[..quote].trim_end().strip_suffix(':')?.trim_end();
        let (_, key) = before.strip_suffix('"')?.rsplit_once('"')?;
        let (value, _) = json[quote + 1..].split_once('"')?;
        if PAST_FIELDS.contains(&key) { value.parse::<Timestamp>().ok() } else { None }
    };
    let times = memchr::memmem::find_iter(json.as_bytes(), b"\"2").filter_map(time_at);
    times.filter(|time| *time <= wall_clock).max()
}

/// The lines of a must-gather's `timestamp`: `2021-08-03 10:13:47.364 +0000 UTC m=+1.35`.
/// Or what `date --utc` prints, in a sosreport.
pub(crate) fn timestamp_lines(text: &str) -> Vec<Timestamp> {
    let parse = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        if let [_, month, day, time, "UTC", year] = words[..] {
            let text = format!("{year} {month} {day} {time} +0000");
            return Timestamp::strptime("%Y %b %d %H:%M:%S %z", text).ok();
        }
        let [date, time, offset, ..] = words[..] else { return line.trim().parse().ok() };
        format!("{date}T{}{offset}", time.split('.').next()?).parse().ok()
    };
    text.lines().filter_map(parse).collect()
}

/// The time of the first sample in Insights' metrics, which ends in Unix milliseconds.
pub(crate) fn first_sample(metrics: &str) -> Option<Timestamp> {
    let sample = metrics.lines().find(|line| !line.starts_with('#'))?;
    let milliseconds: i64 =
        sample.rsplit(' ').next()?.parse().ok().filter(|time| *time > 1_000_000_000_000)?;
    Timestamp::from_second(milliseconds / 1000).ok()
}

/// Insights records no capture time but its files' own, which a copy changes. They are believed
/// only if they are close to its samples.
pub(crate) fn insights_capture(
    newest_files: [Option<Timestamp>; 2],
    sample: Option<Timestamp>,
) -> Option<Timestamp> {
    let sample = sample?;
    let is_close =
        |file: &Timestamp| file.duration_since(sample).abs() < SignedDuration::from_mins(20);
    Some(newest_files.into_iter().flatten().find(is_close).unwrap_or(sample))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_past_events_date_a_file() {
        let json = r#"{"creationTimestamp": "2020-01-01T00:00:00Z", "not-after": "2022-01-01T00:00:00Z",
            "lastTransitionTime":"2021-01-01T05:30:00+05:30", "renewTime": "2031-01-01T00:00:00Z"}"#;
        let newest = newest_in(json, "2030-01-01T00:00:00Z".parse().unwrap());
        assert_eq!(newest, "2021-01-01T00:00:00Z".parse().ok());
    }

    #[test]
    fn a_timestamp_file_has_its_own_zone() {
        let lines = timestamp_lines("2021-08-03 12:14:13.632016778 +0200 CEST m=+138.3\nnoise\n");
        assert_eq!(lines, ["2021-08-03T10:14:13Z".parse().unwrap()]);
        assert_eq!(timestamp_lines("Tue Aug  3 10:14:13 UTC 2021\n"), lines);
    }
}
