//! Versions and images: which are the same release, and which entry of a history is the install.

use jiff::SignedDuration;
use semver::Version;

use crate::objects::{ClusterVersion, Entry, Release};

/// The version operator writes its first entry within a minute of the object's creation, and no
/// install is over within this.
const INSTALL_BEGINS_WITHIN: SignedDuration = SignedDuration::from_mins(10);

/// `None` for a version that is empty or not SemVer, as a history may hold.
pub fn parse(version: &str) -> Option<Version> {
    Version::parse(version).ok()
}

/// Major and minor.
pub fn series(version: &Version) -> (u64, u64) {
    (version.major, version.minor)
}

/// Whether the version operator of `from` refuses this hop as a rollback. It allows a return to
/// the previous entry's version within one minor.
pub fn is_blocked_rollback(from: &Version, to: &Version, previous: Option<&Version>) -> bool {
    let is_return = previous == Some(to) && series(from) == series(to);
    series(from) >= (4, 14) && to.cmp_precedence(from).is_lt() && !is_return
}

/// The reason with which the version operator of `from` refuses this hop as too far.
pub fn giant_hop(from: &Version, to: &Version) -> Option<&'static str> {
    if series(from) < (4, 19) {
        None
    } else if to.major > from.major {
        Some("MajorVersionUpdate")
    } else {
        (to.major == from.major && to.minor > from.minor.saturating_add(1))
            .then_some("MultipleMinorVersionsUpdate")
    }
}

/// The version given with `--to`.
#[derive(Debug, Clone)]
pub struct Target {
    pub name: String,
    pub version: Version,
    /// Only a minor was named, as in `4.18`.
    pub is_series: bool,
}

impl Target {
    pub fn parse(word: &str) -> Result<Self, String> {
        let name = word.strip_prefix('v').unwrap_or(word).to_owned();
        let exact = parse(&name);
        let is_series = exact.is_none();
        let version = exact.or_else(|| parse(&format!("{name}.0")));
        let version = version.ok_or("expected a version such as 4.18.5 or 4.18")?;
        Ok(Self { name, version, is_series })
    }
}

pub fn digest(image: &str) -> Option<&str> {
    image.rsplit_once('@').map(|(_, digest)| digest)
}

/// A mirror serves the same digest under another name.
pub fn same_image(a: &str, b: &str) -> bool {
    !a.is_empty() && digest(a).unwrap_or(a) == digest(b).unwrap_or(b)
}

impl Release {
    /// Whether this asks for the entry's release: by its image if it has one, else by its version.
    pub fn names(&self, entry: &Entry) -> bool {
        match self.image.is_empty() || entry.image.is_empty() {
            true => !self.version.is_empty() && self.version == entry.version,
            false => same_image(&self.image, &entry.image),
        }
    }

    pub fn label(&self) -> &str {
        label(&self.version, &self.image)
    }
}

/// What to call a release whose version may be empty.
pub fn label<'a>(version: &'a str, image: &'a str) -> &'a str {
    [version, image].into_iter().find(|name| !name.is_empty()).unwrap_or("an unnamed release")
}

/// Whether the oldest entry is the install, which pruning may have dropped.
pub fn oldest_is_install(version: &ClusterVersion) -> bool {
    let history = &version.status.history;
    let Some(oldest) = history.last() else { return false };
    let is_unverified = oldest.verified != Some(true);
    let delay = (oldest.started_time.zip(version.metadata.creation_timestamp))
        .map(|(started, created)| started.duration_since(created));
    match delay {
        Some(delay) if delay.abs() <= INSTALL_BEGINS_WITHIN => true,
        // Pruning never leaves a single entry.
        Some(delay) if delay.is_positive() => is_unverified && history.len() == 1,
        // The object was made again after its history began, so its age says nothing.
        _ => is_unverified,
    }
}
