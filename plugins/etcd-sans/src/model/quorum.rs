//! Whether quorum holds through the restart of any one member.
//!
//! Connections that are open are never checked again, so a bad certificate shows only once they
//! are made anew. This judges as if all were.

use super::Member;
use super::links::{Link, LinkResult};
use super::signs::Health;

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
        if self.has_leader(restarting, LinkResult::Ok) {
            return Some(true);
        }
        if self.has_leader(restarting, LinkResult::Unknown) { None } else { Some(false) }
    }

    /// Raft does not relay, so some one voter must be paired with enough of the others.
    fn has_leader(&self, restarting: Option<usize>, enough: LinkResult) -> bool {
        let is_up = |at: usize| match self.members[at].health {
            Health::Healthy | Health::Unknown => true,
            Health::Disputed(_) => enough < LinkResult::Ok,
            Health::Down => false,
        };
        let mut up = self.voters.clone();
        up.retain(|&at| Some(at) != restarting && is_up(at));
        for &leader in &up {
            let paired = up.iter().filter(|&&at| at == leader || self.best[leader][at] >= enough);
            if paired.count() >= self.needed() {
                return true;
            }
        }
        false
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
        let (survives_restart, fatal) = if !surely.is_empty() {
            (Some(false), surely)
        } else if !possibly.is_empty() {
            (None, possibly)
        } else if unnamed > 0 || mesh.voters.is_empty() {
            (None, mesh.voters.clone())
        } else {
            (Some(true), Vec::new())
        };
        let can_form = mesh.holds(None) != Some(false);
        Self { voters: mesh.voters.len(), needed: mesh.needed(), survives_restart, can_form, fatal }
    }

    /// Whether it recovers once the members that are down come back, as during a rollout.
    pub fn recovers(&self, members: &[Member], links: &[Link]) -> bool {
        let mut back = members.to_vec();
        for member in back.iter_mut().filter(|member| member.is_started) {
            member.health = Health::Healthy;
        }
        self.can_form && Self::judge(&back, links, 0).survives_restart != Some(false)
    }

    /// One or two voters lose quorum at any restart, whatever their certificates.
    pub fn has_spare_voter(&self) -> bool {
        self.voters > self.needed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::dates::AsOf;
    use crate::model::signs::Witness;
    use crate::model::{fixture, links};

    #[test]
    fn quorum_survives_only_if_every_restart_leaves_enough_paired_voters() {
        // m0's health and IP SAN, and how many unnamed members are down; then the verdict.
        let cases = [
            (Health::Healthy, "10.0.0.0", 0, Some(true), vec![]),
            (Health::Healthy, "10.0.0.0", 1, None, vec![0, 1, 2]),
            (Health::Healthy, "10.0.0.9", 0, Some(false), vec![1, 2]),
            (Health::Down, "10.0.0.0", 0, Some(false), vec![1, 2]),
            (Health::Disputed(Witness::Pod), "10.0.0.0", 0, None, vec![1, 2]),
        ];
        for (health, san, unnamed, survives, fatal) in cases {
            let mut members = fixture::members();
            members[0].health = health;
            for (member, ip) in members.iter_mut().zip([san, "10.0.0.1", "10.0.0.2"]) {
                member.certificates.push(fixture::peer_file("", &[ip]));
            }
            let links = links::judge_all(&members, AsOf::new(&fixture::context()));
            let quorum = Quorum::judge(&members, &links, unnamed);
            assert_eq!(
                (quorum.survives_restart, quorum.fatal),
                (survives, fatal),
                "{health:?} {san}"
            );
        }
    }
}
