//! The few series of a member's `/metrics` page that tell its speed and its quota.

use std::collections::BTreeMap;

use jiff::Timestamp;
use triage_client::{Fold, Line, Sample};
use triage_text::between;

use super::member_id::MemberId;

const FSYNC: &str = "etcd_disk_wal_fsync_duration_seconds_bucket";
const COMMIT: &str = "etcd_disk_backend_commit_duration_seconds_bucket";
const ROUND_TRIP_SUM: &str = "etcd_network_peer_round_trip_time_seconds_sum";
const ROUND_TRIP_COUNT: &str = "etcd_network_peer_round_trip_time_seconds_count";
const ID: &str = "etcd_server_id";
const QUOTA: &str = "etcd_server_quota_backend_bytes";
const STARTED: &str = "process_start_time_seconds";
pub(crate) const NEEDLES: &[&str] =
    &[FSYNC, COMMIT, ROUND_TRIP_SUM, ROUND_TRIP_COUNT, ID, QUOTA, STARTED];
/// Of one histogram's buckets, and of the peers.
const MOST_SERIES: usize = 64;

/// The API server has series that start with `etcd_` too, but none of these.
pub(crate) fn is_one(file: &Sample) -> bool {
    let is_own = |line: &str| {
        let name = line.trim_start_matches("# HELP ");
        ["etcd_cluster_version", "etcd_debugging_", "etcd_disk_"]
            .iter()
            .any(|own| name.starts_with(own))
    };
    file.head.lines().take(if file.is_explicit { usize::MAX } else { 20 }).any(is_own)
}

/// How many took at most each number of milliseconds. The last bound is `u64::MAX`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    /// `None` if the page is cut before its last bucket.
    pub fn count(&self) -> Option<u64> {
        self.0.get(&u64::MAX).copied()
    }

    /// How many surely took longer.
    pub fn over(&self, milliseconds: u64) -> u64 {
        let within = self.0.range(milliseconds..).next().map_or(0, |(_, count)| *count);
        self.count().unwrap_or(0).saturating_sub(within)
    }

    /// The highest bound that some have passed.
    pub fn worst_over(&self) -> u64 {
        self.0.keys().copied().rfind(|bound| self.over(*bound) > 0).unwrap_or(0)
    }

    pub fn since(&self, earlier: &Self) -> Self {
        let grown = |(bound, count): (&u64, &u64)| {
            (*bound, count.saturating_sub(earlier.0.get(bound).copied().unwrap_or(0)))
        };
        Self(self.0.iter().map(grown).collect())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RoundTrips {
    pub seconds: f64,
    pub count: f64,
}

/// One page. Its counts begin at the member's start.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scrape {
    pub id: Option<MemberId>,
    pub started: Option<Timestamp>,
    pub quota: Option<u64>,
    pub fsync: Histogram,
    pub commit: Histogram,
    pub round_trips: BTreeMap<MemberId, RoundTrips>,
    /// A series is there twice, so the file has several pages.
    pub is_mixed: bool,
}

impl Scrape {
    fn add(&mut self, line: &str) -> Option<()> {
        let (name, rest) = line.split_at(line.find(['{', ' '])?);
        let (labels, rest) = rest.rsplit_once('}').unwrap_or(("", rest));
        let value: f64 = rest.split_whitespace().next()?.parse().ok()?;
        let label = |key: &str| between(labels, &format!("{key}=\""), "\"");
        if !value.is_finite() {
            return None;
        }
        match name {
            FSYNC | COMMIT => {
                let Histogram(buckets) =
                    if name == FSYNC { &mut self.fsync } else { &mut self.commit };
                let bound = (label("le")?.parse::<f64>().ok()? * 1000.0).round() as u64;
                if buckets.len() >= MOST_SERIES {
                    return None;
                }
                self.is_mixed |= buckets.insert(bound, value as u64).is_some();
            }
            ROUND_TRIP_SUM | ROUND_TRIP_COUNT if self.round_trips.len() < MOST_SERIES => {
                let trips = self.round_trips.entry(MemberId::from_hex(label("To")?)?).or_default();
                *(if name == ROUND_TRIP_SUM { &mut trips.seconds } else { &mut trips.count }) =
                    value;
            }
            ID => self.id = Some(MemberId::from_hex(label("server_id")?)?),
            QUOTA => self.quota = Some(value as u64),
            STARTED => self.started = Some(Timestamp::from_second(value as i64).ok()?),
            _ => return None,
        }
        Some(())
    }
}

impl Fold for Scrape {
    fn line(&mut self, line: &str) -> Line {
        self.add(line.trim()).map_or(Line::Dropped, |()| Line::Kept)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scrape(counts: [u64; 3]) -> Scrape {
        let mut scrape = Scrape::default();
        for (bound, count) in ["0.064", "0.256", "+Inf"].into_iter().zip(counts) {
            assert_eq!(scrape.line(&format!("{FSYNC}{{le=\"{bound}\"}} {count}")), Line::Kept);
        }
        scrape
    }

    #[test]
    fn a_histogram_counts_only_what_is_surely_slower() {
        let (first, second) = (scrape([90, 99, 100]).fsync, scrape([90, 104, 110]).fsync);
        assert_eq!([64, 100, 256, 300].map(|bound| first.over(bound)), [10, 1, 1, 0]);
        let between = second.since(&first);
        assert_eq!((between.count(), between.over(256), between.worst_over()), (Some(10), 5, 256));
    }

    #[test]
    fn numbers_are_read_as_go_writes_them_and_two_pages_are_noticed() {
        let mut page = scrape([1, 1, 1]);
        page.line("etcd_server_quota_backend_bytes 1.6777216e+07");
        page.line(r#"etcd_server_id{server_id="1f"} 1"#);
        assert_eq!(page.line("# TYPE etcd_server_id gauge"), Line::Dropped);
        assert_eq!(
            (page.quota, page.id, page.is_mixed),
            (Some(1 << 24), Some(MemberId(0x1f)), false)
        );
        page.line(&format!("{FSYNC}{{le=\"+Inf\"}} 2"));
        assert!(page.is_mixed);
    }
}
