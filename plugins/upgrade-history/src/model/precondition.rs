//! The preconditions that an update fails.

use semver::Version;

use crate::evidence::parse::Precondition;
use crate::evidence::release::series;

#[derive(Debug, Clone)]
pub enum FailedPrecondition {
    /// In the cluster's own words.
    Quoted(Precondition),
    Rollback {
        from: Version,
        to: Version,
    },
    /// Across a major version, or across several minor versions.
    GiantHop {
        from: Version,
        to: Version,
    },
}

/// The precondition that the CVO of `from` fails from the two versions alone.
/// `previous` is the version before `from`. A return to it is allowed within one minor version.
pub fn failed_by_hop(
    from: &Version,
    to: &Version,
    previous: Option<&Version>,
) -> Option<FailedPrecondition> {
    let is_return = previous == Some(to) && series(from) == series(to);
    let is_giant = series(to) > (from.major, from.minor.saturating_add(1));
    if series(from) >= (4, 14) && to.cmp_precedence(from).is_lt() && !is_return {
        Some(FailedPrecondition::Rollback { from: from.clone(), to: to.clone() })
    } else if series(from) >= (4, 19) && is_giant {
        Some(FailedPrecondition::GiantHop { from: from.clone(), to: to.clone() })
    } else {
        None
    }
}
