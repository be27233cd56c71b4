//! A leader that keeps changing, and clocks that differ.

use triage_health::{Finding, Next, Subject};
use triage_text::{self as text, count};

use super::words::{self, seconds, subject};
use crate::catalogue;
use crate::model::Etcd;
use crate::model::speed::Speed;
use crate::model::timing::{self, Drift};

pub fn unstable_leader(etcd: &Etcd, speeds: &[Speed]) -> Option<Finding> {
    let elections = etcd.elections();
    let last = *elections.last()?;
    let headline =
        format!("etcd had {} in the last hour", count(elections.len(), "leader election"));
    let message = format!("{headline}. No request is served during an election.");
    let times = Vec::from_iter(elections.iter().rev().map(|at| text::time(*at)));
    let slow = speeds.iter().filter(|speed| speed.slow.is_some()).map(|speed| speed.member);
    let exited = etcd.everyone().into_iter().filter(|member| member.exit.is_some());
    let next = "Check the disk, CPU and network of each member, and whether one keeps restarting.";
    let mut finding = Finding::new(&catalogue::LEADER_UNSTABLE, "members", message)
        .evidence([format!("The last were at {}", text::some_of(&times, 4))])
        .titled(headline)
        .caused_by(slow.chain(exited).map(subject))
        .suggest(Next::advice(next));
    if etcd.window.is_recent(last) {
        finding.links.effects.push(Subject::EtcdRequests);
        finding.links.moments = elections;
    }
    Some(finding)
}

pub fn drift(etcd: &Etcd) -> Option<Finding> {
    let everyone = etcd.everyone();
    let drifts = timing::drifts(&everyone, etcd.window);
    let worst = drifts.iter().max_by_key(|drift| drift.by)?;
    let behind = |drift: &Drift| {
        let member = everyone.iter().find(|member| member.id == Some(drift.behind));
        member.map_or(drift.behind.to_string(), |member| member.name.clone())
    };
    let (by, ahead) = (seconds(worst.by), words::who(worst.ahead));
    // One member sees all its peers behind, or all peers see one member behind.
    let is_one_ahead =
        drifts.len() > 1 && drifts.iter().all(|drift| drift.ahead.name == worst.ahead.name);
    let (name, headline) = if is_one_ahead {
        (worst.ahead.name.clone(), format!("{ahead} has a clock that is {by} ahead of its peers"))
    } else {
        (behind(worst), format!("etcd member {} has a clock that is {by} behind", behind(worst)))
    };
    let lines = drifts.iter().map(|drift| {
        let (by, at) = (seconds(drift.by), text::time(drift.last));
        format!("{} is {by} behind {}, as logged at {at}", behind(drift), words::place(drift.ahead))
    });
    let message = format!("{headline}. Certificates and leases depend on the time.");
    let next = "On each control plane node, run `chronyc tracking` or `timedatectl`.";
    let finding = Finding::new(&catalogue::CLOCK_DRIFT, format!("member/{name}"), message);
    Some(finding.evidence(lines).titled(headline).suggest(Next::advice(next)))
}
