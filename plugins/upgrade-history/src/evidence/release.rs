//! Versions and images, and which of them are the same release.

use semver::Version;
use triage_health::object::{HistoryEntry, Release};

/// `None` for a version that is empty or not SemVer, as a history may hold.
pub fn parse(version: &str) -> Option<Version> {
    Version::parse(version).ok()
}

/// Major and minor.
pub fn series(version: &Version) -> (u64, u64) {
    (version.major, version.minor)
}

pub fn digest(image: &str) -> Option<&str> {
    image.rsplit_once('@').map(|(_, digest)| digest)
}

/// A mirror serves the same digest under another name.
pub fn same_image(a: &str, b: &str) -> bool {
    !a.is_empty() && digest(a).unwrap_or(a) == digest(b).unwrap_or(b)
}

/// Whether a request names the entry's release: by its image if it has one, else by its version.
pub fn matches(release: &Release, entry: &HistoryEntry) -> bool {
    if release.image.is_empty() || entry.image.is_empty() {
        return !release.version.is_empty() && release.version == entry.version;
    }
    same_image(&release.image, &entry.image)
}

/// What to call a release whose version may be empty.
pub fn label<'a>(version: &'a str, image: &'a str) -> &'a str {
    [version, image].into_iter().find(|name| !name.is_empty()).unwrap_or("an unnamed release")
}
