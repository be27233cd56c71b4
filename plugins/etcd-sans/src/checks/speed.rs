//! Members that are slow.

use jiff::SignedDuration;
use triage_health::{Code, Finding, Next, Severity, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text::{self as text, count};

use super::words::{self, object, seconds, subject, who};
use super::{logs, timing};
use crate::catalogue::{self, DISK_SLOW, MEMBER_OVERLOADED, MEMBER_SLOW, NETWORK_SLOW};
use crate::model::measures::{Period, SlowSyncs};
use crate::model::speed::{Slow, Speed};
use crate::model::stalls::Stalls;
use crate::model::{Etcd, Member};
use crate::needs;

pub static CHECK: Check<Etcd> = Check {
    codes: &[
        &DISK_SLOW,
        &NETWORK_SLOW,
        &MEMBER_OVERLOADED,
        &MEMBER_SLOW,
        &catalogue::LEADER_UNSTABLE,
        &catalogue::CLOCK_DRIFT,
    ],
    needs: &[Needed::<Etcd>::Judged(&[&needs::LOGS, &needs::METRICS], gaps)],
    findings,
    ..logs::CHECK
};

fn gaps(etcd: &Etcd, context: &Context) -> Vec<Gap> {
    let mut gaps = logs::gaps(etcd, context);
    for log in etcd.evidence.logs.known() {
        let undated = log.content.writers.values().map(|writer| writer.undated).sum();
        if undated > 0 {
            let (name, lines) = (&log.origin.name, count(undated, "slow line"));
            gaps.push(Gap::new(format!(
                "{name} has {lines} with no date. Use `journalctl -o short-iso`"
            )));
        }
    }
    for page in etcd.evidence.metrics.known() {
        let why = if page.content.is_mixed {
            "has several pages of metrics. Save each to its own file"
        } else if page.content.fsync.count().is_none() {
            "lacks etcd_disk_wal_fsync_duration_seconds. It may be truncated"
        } else {
            continue;
        };
        gaps.push(Gap::expected(format!("{} {why}", page.origin.name)));
    }
    gaps
}

fn findings(etcd: &Etcd, _: &Context) -> Vec<Finding> {
    let speeds = etcd.speeds();
    let mut findings = Vec::from_iter(speeds.iter().filter_map(|speed| slow(etcd, speed)));
    findings.extend(timing::unstable_leader(etcd, &speeds));
    // A long round trip looks like a drift.
    if findings.iter().all(|finding| finding.code != NETWORK_SLOW.name) {
        findings.extend(timing::drift(etcd));
    }
    findings
}

fn slow(etcd: &Etcd, speed: &Speed) -> Option<Finding> {
    let (member, slow) = (speed.member, speed.slow?);
    let is_ongoing = speed.is_ongoing(etcd.window);
    let mut headline = format!("{} {}", who(member), state(slow));
    if let Some(figure) = figure(speed) {
        headline += &format!(": {figure}");
    }
    if let Some(stalls) = speed.stalls().filter(|_| !is_ongoing) {
        headline += &format!(", last at {}", text::time(stalls.last()));
    }
    let mut finding =
        Finding::new(code(slow), object(member), format!("{headline}. {}", meaning(slow)))
            .evidence(evidence(speed))
            .about(subject(member), headline)
            .caused_by([Subject::EtcdSpeed])
            .suggest(next_step(slow, member));
    if is_ongoing {
        finding.links.effects.push(Subject::EtcdRequests);
        finding.links.moments = speed.moments();
    }
    let has_elections = etcd.elections().last().is_some_and(|at| etcd.window.is_recent(*at));
    if speed.does_harm(etcd.window) || (is_ongoing && has_elections) {
        finding.severity = Severity::Error;
    }
    Some(finding)
}

fn code(slow: Slow) -> &'static Code {
    match slow {
        Slow::Disk | Slow::LikelyDisk => &DISK_SLOW,
        Slow::Network | Slow::LikelyNetwork => &NETWORK_SLOW,
        Slow::Cpu | Slow::LargeReads => &MEMBER_OVERLOADED,
        Slow::Reads | Slow::Check => &MEMBER_SLOW,
    }
}

fn state(slow: Slow) -> &'static str {
    match slow {
        Slow::Disk => "has a slow disk",
        Slow::LikelyDisk => "likely has a slow disk",
        Slow::Cpu => "is likely short of CPU, or paused",
        Slow::LargeReads => "is overloaded by large reads",
        Slow::Network => "has a slow network",
        Slow::LikelyNetwork => "likely has a slow network",
        Slow::Reads | Slow::Check => "is slow",
    }
}

/// The one number that shows it best.
fn figure(speed: &Speed) -> Option<String> {
    let worst = |what: &str, stalls: &Option<Stalls>| {
        Some(format!("{what} up to {}", seconds(stalls.as_ref()?.worst)))
    };
    let measured = || Some(format!("fsync took over {}", seconds(speed.measured_syncs?.worst)));
    let writes = || worst("writes took", &speed.writes);
    let heartbeats = || worst("heartbeats were late by", &speed.heartbeats);
    match speed.slow? {
        Slow::Disk => worst("fsync took", &speed.syncs).or_else(measured),
        Slow::LikelyDisk => writes().or_else(heartbeats),
        Slow::Cpu => heartbeats().or_else(writes),
        Slow::Network => {
            let longest = speed.slow_links.iter().map(|(_, mean)| *mean).max()?;
            Some(format!("a round trip takes {}", seconds(longest)))
        }
        Slow::LargeReads | Slow::LikelyNetwork | Slow::Reads => worst("reads took", &speed.reads),
        Slow::Check => Some(format!("its health check took {}", seconds(speed.member.check_took?))),
    }
}

fn meaning(slow: Slow) -> &'static str {
    match slow {
        Slow::Disk => "etcd needs 99% of its syncs to take under 10ms.",
        Slow::LikelyDisk => "A lack of CPU can look the same.",
        Slow::Cpu => "etcd's own message blames the disk, but nothing else shows a slow disk.",
        Slow::LargeReads => "They spend their time on the keys, as when a client lists all pods.",
        Slow::Network => "etcd needs a round trip to take under 50ms.",
        Slow::LikelyNetwork => "They wait for the other members, and no member has slow writes.",
        Slow::Reads => "They may wait for a slow leader or a slow network.",
        Slow::Check => "A healthy member takes about 10ms. There is no log that says why.",
    }
}

fn evidence(speed: &Speed) -> Vec<String> {
    let kinds = [
        ("slow fsync", &speed.syncs),
        ("slow write", &speed.writes),
        ("late heartbeat", &speed.heartbeats),
        ("slow read", &speed.reads),
    ];
    let mut lines = Vec::new();
    for (peer, mean) in speed.slow_links.iter().filter(|_| speed.slow == Some(Slow::Network)) {
        lines.push(format!("The mean round trip {peer} is {}", seconds(*mean)));
    }
    for (noun, stalls) in kinds {
        lines.extend(stalls.as_ref().map(|stalls| describe(noun, stalls)));
    }
    lines.extend(speed.measured_syncs.map(measured));
    if let Some(lost) = &speed.lost_elections {
        let (times, last) = (count(lost.slots.len(), "time"), text::time(lost.last()));
        lines.insert(
            lines.len().min(1),
            format!("k3s lost its leader election {times}, last at {last}"),
        );
    }
    let is_notable =
        |took: &SignedDuration| took.as_millis() >= 100 && speed.slow != Some(Slow::Check);
    if let Some(took) = speed.member.check_took.filter(is_notable) {
        lines.push(format!("Its health check took {}", seconds(took)));
    }
    lines
}

fn describe(noun: &str, stalls: &Stalls) -> String {
    let (lines, worst) = (count(stalls.count, noun), seconds(stalls.worst));
    let at = text::time(stalls.worst_at);
    if stalls.slots.len() == 1 {
        return format!("{lines} at {at}. The worst was {worst}");
    }
    let rate = match words::per_minute(stalls) {
        rate @ 1.0.. => format!("{rate:.0} a minute"),
        rate => format!("{:.0} an hour", rate * 60.0),
    };
    let (minutes, last) = (count(stalls.minutes(), "minute"), text::time(stalls.last()));
    format!("{lines} in {minutes} ({rate}), until {last}. The worst was {worst}, at {at}")
}

fn measured(SlowSyncs { period, slow, all, bound, .. }: SlowSyncs) -> String {
    let when = match period {
        Period::BetweenPages => "between two readings",
        Period::SinceStart => "since it started",
    };
    format!("Its metrics show that {slow} of {all} syncs took over {}, {when}", seconds(bound))
}

fn next_step(slow: Slow, member: &Member) -> Next {
    let node = words::place(member);
    let advice = match slow {
        Slow::Disk | Slow::LikelyDisk => format!(
            "On {node}, run `iostat -x 5`. Stop other work on etcd's disk, or give etcd a faster \
             disk of its own."
        ),
        Slow::Cpu => format!(
            "On {node}, run `top`. Look for a process that takes the CPU, for steal time and for \
             swap. On a virtual machine, look for snapshots and migrations."
        ),
        Slow::LargeReads => "Find the keys in the log's `apply request took too long` lines. Then \
            find the client that lists them in the API server's audit log."
            .to_owned(),
        Slow::Network | Slow::LikelyNetwork => {
            format!("From {node}, ping the other members. Look for delay and lost packets.")
        }
        Slow::Reads | Slow::Check => {
            "Pass each member's log and /metrics page with -f. The leader's matter most.".to_owned()
        }
    };
    Next::advice(advice)
}
