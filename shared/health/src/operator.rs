//! Whether a ClusterOperator is unwell, and how bad that is.

use jiff::{SignedDuration, Timestamp};

use crate::code::{Code, Severity};
use crate::moment::Moment;
use crate::object::{ClusterVersion, Condition, Node, Status, UpdateState};

pub const OPERATOR_UNHEALTHY: Code = Code {
    name: "operator-unhealthy",
    severity: Severity::Warning,
    summary: "An operator is Degraded or not Available",
    meaning: "This does not stop an update from starting. But the update cannot complete until \
        every operator is Available and not Degraded. This is an error once the operator has not \
        been Available for 10 minutes, and always with --to. In an update, the first 5 minutes are \
        no finding. In an install, the first 30 are none.",
    action: "If the finding names a node or a pool, fix that. Else read the operator's message. \
        Fix it before an update, unless the update is the fix.",
};

/// What the cluster is doing. It decides how long a part of it may be unwell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Activity {
    AtRest,
    /// An update runs, or a node gets a new configuration.
    Changing,
    Installing,
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Gravity {
    /// As short as in a normal update.
    Brief,
    Lasting,
    Broken,
}

/// An operator that is not Available, or is Degraded.
#[derive(Debug, Clone, Copy)]
pub struct Unwell<'a> {
    pub is_available: bool,
    /// The worse of the two conditions.
    pub condition: &'a Condition,
    pub degraded: Option<&'a Condition>,
}

impl<'a> Unwell<'a> {
    pub fn of(conditions: &'a [Condition]) -> Option<Self> {
        let degraded = Condition::when(conditions, "Degraded", Status::True);
        match Condition::find(conditions, "Available") {
            Some(condition) if !condition.is_true() => {
                Some(Self { is_available: false, condition, degraded })
            }
            _ => Some(Self { is_available: true, condition: degraded?, degraded }),
        }
    }

    /// Its bad conditions, the worse first.
    pub fn conditions(self) -> impl Iterator<Item = &'a Condition> {
        let also = if self.is_available { None } else { self.degraded };
        [self.condition].into_iter().chain(also)
    }

    pub fn gravity(self, activity: Activity, now: Moment) -> Gravity {
        let lasted = |condition: &Condition, minutes| {
            now.is_older(condition.last_transition_time, SignedDuration::from_mins(minutes))
        };
        let either = |minutes| self.conditions().any(|condition| lasted(condition, minutes));
        let (is_broken, is_lasting) = match activity {
            // In a normal install, several operators first become Available after about 25 minutes.
            Activity::Installing => {
                let needs_help = self.degraded.is_some()
                    && self.conditions().all(|condition| lasted(condition, 30));
                (needs_help || lasted(self.condition, 60), either(30))
            }
            Activity::Changing => (lasted(self.condition, 10), either(5)),
            Activity::AtRest => (lasted(self.condition, 10), true),
        };
        if is_broken && !self.is_available {
            Gravity::Broken
        } else if is_lasting {
            Gravity::Lasting
        } else {
            Gravity::Brief
        }
    }
}

/// The newest time in the ClusterVersion and the operators, if an update runs and every node was
/// created after that time. Operators notice new control plane nodes, so such files were saved at
/// different times, and the nodes' clock would make any update look stuck.
pub fn saved_before_nodes<'a>(
    version: &ClusterVersion,
    newest_of_operators: Timestamp,
    nodes: impl IntoIterator<Item = &'a Node>,
    now: Moment,
) -> Option<Timestamp> {
    if !now.is_lower_bound {
        return None;
    }
    version.status.history.first().filter(|entry| entry.state == UpdateState::Partial)?;
    let newest = version.newest_time()?.max(newest_of_operators);
    let nodes = Vec::from_iter(nodes);
    let is_later = |node: &&Node| node.metadata.creation_timestamp > Some(newest);
    (nodes.iter().any(|node| node.is_control_plane()) && nodes.iter().all(is_later))
        .then_some(newest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operator_gets_more_time_in_an_update_and_most_in_an_install() {
        use Activity::*;
        let (degraded, not_available) = (("Degraded", Status::True), ("Available", Status::False));
        let cases = [
            (AtRest, degraded, 0, Gravity::Lasting),
            (AtRest, degraded, 90, Gravity::Lasting),
            (AtRest, not_available, 10, Gravity::Broken),
            (Changing, not_available, 4, Gravity::Brief),
            (Changing, not_available, 5, Gravity::Lasting),
            (Installing, not_available, 29, Gravity::Brief),
            (Installing, not_available, 30, Gravity::Lasting),
            (Installing, not_available, 60, Gravity::Broken),
        ];
        let start = jiff::Timestamp::UNIX_EPOCH;
        for (activity, (kind, status), age, expected) in cases {
            let (kind, last_transition_time) = (kind.to_owned(), Some(start));
            let conditions =
                [Condition { kind, status, last_transition_time, ..Default::default() }];
            let now = Moment::exactly(start + SignedDuration::from_mins(age));
            let found = Unwell::of(&conditions).unwrap().gravity(activity, now);
            assert_eq!(found, expected, "{activity:?} {status:?} {age}");
        }
    }
}
