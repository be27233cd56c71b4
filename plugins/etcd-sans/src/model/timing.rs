//! Elections that keep coming, and clocks that differ.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::member::Member;
use super::stalls::Window;
use crate::evidence::member_id::MemberId;

/// In the hour. A rollout restarts each of three members, and a log may not show that as planned.
const LEAST_ELECTIONS: usize = 4;
/// etcd logs a drift every 30 seconds, twice for each peer.
const LEAST_DRIFT_LINES: usize = 3;

/// When each election was that no leader had asked for. Empty if there are few.
pub fn unplanned_elections(members: &[&Member], window: Window) -> Vec<Timestamp> {
    let mut by_term = BTreeMap::new();
    for member in members {
        by_term.extend(&member.activity.elections);
    }
    by_term.retain(|term: &u64, at| {
        let is_planned = members.iter().any(|member| member.activity.planned_terms.contains(term));
        !is_planned && window.times().contains(at)
    });
    if by_term.len() < LEAST_ELECTIONS { Vec::new() } else { by_term.into_values().collect() }
}

/// etcd notices only a peer whose clock is behind its own.
pub struct Drift<'a> {
    pub ahead: &'a Member<'a>,
    pub behind: MemberId,
    pub by: SignedDuration,
    pub last: Timestamp,
}

pub fn drifts<'a>(members: &[&'a Member<'a>], window: Window) -> Vec<Drift<'a>> {
    let mut all = Vec::new();
    for &ahead in members {
        for (&behind, drift) in &ahead.activity.drifts {
            if let Some(last) = drift.last.filter(|last| window.is_recent(*last))
                && drift.count >= LEAST_DRIFT_LINES
            {
                all.push(Drift { ahead, behind, by: drift.value, last });
            }
        }
    }
    all
}
