//! Each member's speed in the last hour.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use crate::checks::words;
use crate::model::Etcd;
use crate::model::speed::{Slow, Speed};
use crate::model::stalls::{Stalls, Window};

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SpeedReport {
    /// Null if its log does not say whose it is.
    pub member: Option<String>,
    pub verdict: Verdict,
    /// What its log has in the hour, outside defragmentations.
    pub signs: Vec<SignReport>,
    /// When the hour begins.
    pub from: Timestamp,
    /// The longest wait in each two minutes of the hour. Empty if its log has none.
    pub worst_milliseconds: Vec<i64>,
}

/// `ok` means that this member is not to blame. It may still wait for another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Ok,
    SlowDisk,
    SlowNetwork,
    Overloaded,
    Slow,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SignKind {
    SlowFsync,
    SlowWrite,
    LateHeartbeat,
    SlowRead,
}

/// Its times are rounded down to ten seconds.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignReport {
    pub kind: SignKind,
    pub count: usize,
    /// From `first` to `last`.
    pub per_minute: f64,
    pub first: Timestamp,
    pub last: Timestamp,
    pub worst_milliseconds: i64,
    pub worst_at: Timestamp,
}

pub fn all(etcd: &Etcd) -> Vec<SpeedReport> {
    let mut speeds = etcd.speeds();
    // The speed of a member that does not run says nothing.
    speeds.retain(|speed| {
        speed.slow.is_some()
            || (speed.is_known && speed.member.down().is_none() && speed.member.exit.is_none())
    });
    speeds.iter().map(|speed| report(speed, etcd.window)).collect()
}

fn report(speed: &Speed, window: Window) -> SpeedReport {
    let member = speed.member;
    let kinds = [
        (SignKind::SlowFsync, &speed.syncs),
        (SignKind::SlowWrite, &speed.writes),
        (SignKind::LateHeartbeat, &speed.heartbeats),
        (SignKind::SlowRead, &speed.reads),
    ];
    let has_signs = kinds.iter().any(|(_, stalls)| stalls.is_some());
    let chart = if has_signs { window.chart(&member.activity) } else { Vec::new() };
    SpeedReport {
        member: if member.name.is_empty() { None } else { Some(member.name.clone()) },
        verdict: match speed.slow {
            None => Verdict::Ok,
            Some(Slow::Disk | Slow::LikelyDisk) => Verdict::SlowDisk,
            Some(Slow::Network | Slow::LikelyNetwork) => Verdict::SlowNetwork,
            Some(Slow::Cpu | Slow::LargeReads) => Verdict::Overloaded,
            Some(Slow::Reads | Slow::Check) => Verdict::Slow,
        },
        signs: kinds
            .into_iter()
            .filter_map(|(kind, stalls)| Some(sign(kind, stalls.as_ref()?)))
            .collect(),
        from: window.start(),
        worst_milliseconds: chart.into_iter().map(milliseconds).collect(),
    }
}

fn sign(kind: SignKind, stalls: &Stalls) -> SignReport {
    SignReport {
        kind,
        count: stalls.count,
        per_minute: words::per_minute(stalls),
        first: stalls.first(),
        last: stalls.last(),
        worst_milliseconds: milliseconds(stalls.worst),
        worst_at: stalls.worst_at,
    }
}

fn milliseconds(took: SignedDuration) -> i64 {
    took.as_millis().try_into().unwrap_or(i64::MAX)
}
