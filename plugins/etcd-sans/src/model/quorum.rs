//! Whether quorum holds through the restart of any one member.
//!
//! Connections that are open are never checked again, so a bad certificate shows only once they
//! are made anew. This judges as if all were.

use super::Member;
use super::links::{Link, LinkResult};

#[derive(Debug, Clone)]
pub struct Quorum {
    pub voters: usize,
    pub needed: usize,
    pub survives_restart: Option<bool>,
    /// Whether there is a quorum with no member restarting, if every doubtful link works.
    pub can_form: bool,
    /// The voters whose restart loses quorum, or where that is unknown, may lose it.
    pub fatal: Vec<usize>,
}

impl Quorum {
    pub fn judge(members: &[Member], links: &[Link]) -> Self {
        let voters: Vec<usize> = (0..members.len()).filter(|&at| !members[at].is_learner).collect();
        let needed = voters.len() / 2 + 1;
        let mut best = vec![vec![LinkResult::Fails; members.len()]; members.len()];
        // Either member's connection carries raft both ways.
        for link in links {
            let pair = best[link.from][link.to].max(link.result());
            (best[link.from][link.to], best[link.to][link.from]) = (pair, pair);
        }
        // Raft does not relay, so some one voter must be paired with enough of the others.
        let holds = |restarting: Option<usize>, enough: LinkResult| {
            let is_up = |at: &&usize| Some(**at) != restarting && members[**at].down.is_none();
            voters.iter().filter(is_up).any(|&leader| {
                let is_paired = |at: &&usize| **at == leader || best[leader][**at] >= enough;
                voters.iter().filter(is_up).filter(is_paired).count() >= needed
            })
        };
        let losing = |enough| -> Vec<usize> {
            voters.iter().copied().filter(|&at| !holds(Some(at), enough)).collect()
        };
        let (surely, possibly) = (losing(LinkResult::Unknown), losing(LinkResult::Ok));
        let (survives_restart, fatal) = match (surely.is_empty(), possibly.is_empty()) {
            _ if voters.is_empty() => (None, Vec::new()),
            (false, _) => (Some(false), surely),
            (true, false) => (None, possibly),
            (true, true) => (Some(true), Vec::new()),
        };
        let can_form = holds(None, LinkResult::Unknown);
        Self { voters: voters.len(), needed, survives_restart, can_form, fatal }
    }

    /// Whether it recovers once the members that are down come back, as during a rollout.
    pub fn recovers(&self, members: &[Member], links: &[Link]) -> bool {
        let mut back = members.to_vec();
        back.iter_mut().filter(|member| member.is_started).for_each(|member| member.down = None);
        self.can_form && Self::judge(&back, links).survives_restart != Some(false)
    }

    /// One or two voters lose quorum at any restart, whatever their certificates.
    pub fn has_spare_voter(&self) -> bool {
        self.voters > self.needed
    }
}
