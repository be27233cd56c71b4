//! Whether quorum holds through the restart of any one member.
//!
//! Connections that are open are never checked again, so a bad certificate shows only once they
//! are made anew. This judges as if all were.

use super::Member;
use super::health::Health;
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

/// Who is paired with whom. Either member's connection carries raft both ways.
pub struct Mesh<'a> {
    members: &'a [Member<'a>],
    voters: Vec<usize>,
    best: Vec<Vec<LinkResult>>,
}

impl<'a> Mesh<'a> {
    pub fn new(members: &'a [Member<'a>], links: &[Link]) -> Self {
        let mut best = vec![vec![LinkResult::Fails; members.len()]; members.len()];
        for link in links {
            let pair = best[link.from][link.to].max(link.result());
            (best[link.from][link.to], best[link.to][link.from]) = (pair, pair);
        }
        let voters = (0..members.len()).filter(|&at| !members[at].is_learner).collect();
        Self { members, voters, best }
    }

    fn needed(&self) -> usize {
        self.voters.len() / 2 + 1
    }

    /// Whether there is quorum while this member restarts. `None` if that depends on a link or a
    /// member that is in doubt.
    pub fn holds(&self, restarting: Option<usize>) -> Option<bool> {
        // Raft does not relay, so some one voter must be paired with enough of the others.
        let with = |enough: LinkResult| {
            let is_up = |at: &&usize| match self.members[**at].health {
                _ if Some(**at) == restarting => false,
                Health::Healthy | Health::Unknown => true,
                Health::Disputed(_) => enough < LinkResult::Ok,
                Health::Down => false,
            };
            self.voters.iter().filter(is_up).any(|&leader| {
                let is_paired = |at: &&usize| **at == leader || self.best[leader][**at] >= enough;
                self.voters.iter().filter(is_up).filter(is_paired).count() >= self.needed()
            })
        };
        if with(LinkResult::Ok) {
            Some(true)
        } else {
            (!with(LinkResult::Unknown)).then_some(false)
        }
    }
}

impl Quorum {
    /// `unnamed` more members are down, and it is unknown which.
    pub fn judge(members: &[Member], links: &[Link], unnamed: usize) -> Self {
        let mesh = Mesh::new(members, links);
        let with = |outcome| -> Vec<usize> {
            mesh.voters.iter().copied().filter(|&at| mesh.holds(Some(at)) == outcome).collect()
        };
        let (surely, possibly) = (with(Some(false)), with(None));
        let (survives_restart, fatal) = match (surely.is_empty(), possibly.is_empty()) {
            _ if mesh.voters.is_empty() => (None, Vec::new()),
            (false, _) => (Some(false), surely),
            (true, false) => (None, possibly),
            (true, true) if unnamed > 0 => (None, mesh.voters.clone()),
            (true, true) => (Some(true), Vec::new()),
        };
        let can_form = mesh.holds(None) != Some(false);
        Self { voters: mesh.voters.len(), needed: mesh.needed(), survives_restart, can_form, fatal }
    }

    /// Whether it recovers once the members that are down come back, as during a rollout.
    pub fn recovers(&self, members: &[Member], links: &[Link]) -> bool {
        let mut back = members.to_vec();
        back.iter_mut().filter(|it| it.is_started).for_each(|it| it.health = Health::Healthy);
        self.can_form && Self::judge(&back, links, 0).survives_restart != Some(false)
    }

    /// One or two voters lose quorum at any restart, whatever their certificates.
    pub fn has_spare_voter(&self) -> bool {
        self.voters > self.needed
    }
}
