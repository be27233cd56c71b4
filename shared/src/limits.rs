//! Input past these limits is refused, with the limit's name.

/// The largest JSON or YAML file of objects, and the largest reply of a server.
pub const OBJECT_FILE_BYTES: u64 = 1 << 30;
/// The most entries of one archive or folder.
pub const ARCHIVE_ENTRIES: u64 = 5_000_000;
/// The deepest nesting of JSON or YAML.
pub const NESTING: usize = 128;
/// How many times its own size a YAML file may grow through aliases.
pub const ALIAS_EXPANSION: usize = 100;
/// The largest tool output that is read whole, such as a member list.
pub const DOCUMENT_BYTES: u64 = 64 << 20;
/// The longest line of a log. The log itself may be of any size.
pub const LINE_BYTES: usize = 16 << 20;
/// The most memory that an xz stream may ask for.
pub const XZ_MEMORY_KIB: u32 = 256 << 10;

/// One of the limits, as an error.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum Limit {
    #[error("past the object file limit of {} GiB", OBJECT_FILE_BYTES >> 30)]
    ObjectFile,
    #[error("past the archive limit of {} million entries", ARCHIVE_ENTRIES / 1_000_000)]
    ArchiveEntries,
    #[error("past the nesting limit of {NESTING} levels")]
    Nesting,
    #[error("past the YAML alias limit of {ALIAS_EXPANSION} times the file's size")]
    AliasExpansion,
    #[error("past the tool output limit of {} MiB", DOCUMENT_BYTES >> 20)]
    Document,
    #[error("past the line limit of {} MiB", LINE_BYTES >> 20)]
    Line,
}

impl Limit {
    pub(crate) const ALL: [Self; 6] = [
        Self::ObjectFile,
        Self::ArchiveEntries,
        Self::Nesting,
        Self::AliasExpansion,
        Self::Document,
        Self::Line,
    ];
}

impl From<Limit> for std::io::Error {
    fn from(limit: Limit) -> Self {
        Self::new(std::io::ErrorKind::InvalidData, limit)
    }
}
