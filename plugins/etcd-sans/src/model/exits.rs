//! Why a member does not run, by its log, and whether the others can spare it.

use jiff::{SignedDuration, Timestamp};

use super::member::Member;
use super::signs::Health;
use super::stalls::Window;
use crate::evidence::log::{Activity, Exit, Quote, Repeated};

/// A run that logs for this long after its start has got past what ended the one before.
const SETTLED: SignedDuration = SignedDuration::from_mins(2);

/// The exit that its logs end with.
pub fn last_exit(activity: &Activity) -> Option<&Exit> {
    let exit = activity.exit.as_ref()?;
    let run_began = activity.started.max(exit.not_before);
    let has_settled = match (activity.end, run_began) {
        (Some(end), Some(began)) => end.duration_since(began) > SETTLED,
        (end, _) => end.is_some(),
    };
    if has_settled || activity.ready > exit.not_before { None } else { Some(exit) }
}

/// A line that says that this member and a peer are in different clusters, if that lasts.
pub fn mismatch<'a>(member: &'a Member, window: Window) -> Option<&'a Repeated<Quote>> {
    member.activity.mismatches.values().find(|line| is_lasting(line, window))
}

fn is_lasting(line: &Repeated<Quote>, window: Window) -> bool {
    line.count > 1 && line.last.is_none_or(|at: Timestamp| window.is_recent(at))
}

/// Both sides log a mismatch. The odd one is the one that does not serve.
pub fn odd_one_out(member: &Member, all: &[&Member], window: Window) -> Option<Exit> {
    let activity = &member.activity;
    let never_served = member.health == Health::Unknown && activity.started > activity.ready;
    if member.health != Health::Down && !never_served {
        return None;
    }
    let about_it = || {
        let mut lines =
            all.iter().filter_map(|other| other.activity.mismatches.get(&Some(member.id?)));
        lines.find(|line| is_lasting(line, window))
    };
    let line = mismatch(member, window).or_else(about_it)?;
    Some(Exit {
        quote: line.value.clone(),
        at: line.last,
        not_before: line.last,
        had_served: false,
    })
}

/// Whether the other members keep quorum, so that this one's data may go.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spare {
    Yes,
    No,
    Unknown,
}

/// `members` is the whole list. Only a member that is known to be healthy counts for a yes.
pub fn can_spare(member: &Member, members: &[Member]) -> Spare {
    let voters = Vec::from_iter(members.iter().filter(|voter| !voter.is_learner));
    let needed = voters.len() / 2 + 1;
    let others = voters.iter().filter(|voter| voter.name != member.name);
    if others.clone().filter(|other| other.health == Health::Healthy).count() >= needed {
        Spare::Yes
    } else if others.filter(|other| other.health != Health::Down).count() < needed {
        Spare::No
    } else {
        Spare::Unknown
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture;

    #[test]
    fn only_healthy_voters_can_spare_a_member() {
        use Health::{Down, Healthy, Unknown};
        // The health of m1 and m2, and whether m2 is a learner.
        let cases = [
            (Healthy, Healthy, false, Spare::Yes),
            (Healthy, Unknown, false, Spare::Unknown),
            (Healthy, Down, false, Spare::No),
            (Healthy, Healthy, true, Spare::No),
        ];
        for (first, second, is_learner, expected) in cases {
            let mut members = fixture::members();
            (members[1].health, members[2].health, members[2].is_learner) =
                (first, second, is_learner);
            assert_eq!(can_spare(&members[0], &members), expected);
            assert_eq!(can_spare(&members[0], &members[..1]), Spare::No);
        }
    }
}
