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
    if series(from) >= (4, 14) && to.cmp_precedence(from).is_lt() && !is_return {
        Some(FailedPrecondition::Rollback { from: from.clone(), to: to.clone() })
    } else if series(from) >= (4, 19) && is_giant(from, to) {
        Some(FailedPrecondition::GiantHop { from: from.clone(), to: to.clone() })
    } else {
        None
    }
}

/// Whether it skips a minor version. 5.0 follows 4.22 and the releases after it.
pub fn is_giant(from: &Version, to: &Version) -> bool {
    let is_to_5 = series(from) >= (4, 22) && series(to) == (5, 0);
    series(to) > (from.major, from.minor.saturating_add(1)) && !is_to_5
}
