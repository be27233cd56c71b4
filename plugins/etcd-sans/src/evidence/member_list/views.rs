//! Several member lists, which should all be the same.

use super::row::Listed;

/// One list, and where it is from.
#[derive(Debug, Clone)]
pub struct View {
    pub source: String,
    /// Views with the same number were asked in the same way and at the same time.
    pub group: usize,
    pub members: Vec<Listed>,
}

impl View {
    /// Some forms do not show learners, and a member may start between two files.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_strict = self.group == other.group;
        let facts = |view: &Self| {
            let of_member = |member: &Listed| {
                let state = is_strict.then_some((member.is_learner, member.name.is_empty()));
                (member.id, member.peer_urls.clone(), state)
            };
            let mut facts = Vec::from_iter(view.members.iter().map(of_member));
            facts.sort_by_key(|(id, ..)| *id);
            facts
        };
        facts(self) == facts(other)
    }
}

/// The first of those that most others agree with.
pub fn most_common(views: &[View]) -> Option<&View> {
    let votes = |view: &&View| views.iter().filter(|other| other.agrees_with(view)).count();
    views.iter().rev().max_by_key(votes)
}
