//! Input past these limits is refused, with the limit's name.

/// The largest JSON or YAML file of objects, and the largest reply of a server.
pub const OBJECT_FILE_BYTES: u64 = 1 << 30;
/// The most entries of one input, with those of the archives inside it.
pub const ARCHIVE_ENTRIES: u64 = 5_000_000;
/// The most archives that may lie one inside the other.
pub const ARCHIVE_DEPTH: usize = 4;
/// The largest zip that is inside another archive, or comes through a pipe.
pub const STREAMED_ZIP_BYTES: u64 = 4 << 30;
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
/// The same, for zstd.
pub const ZSTD_WINDOW_BYTES: u64 = 256 << 20;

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
    #[error("past the limit of {ARCHIVE_DEPTH} archives, one inside the other")]
    ArchiveDepth,
    #[error("past the limit of {} GiB for a zip in an archive or a pipe", STREAMED_ZIP_BYTES >> 30)]
    StreamedZip,
    #[error("past the zstd window limit of {} MiB", ZSTD_WINDOW_BYTES >> 20)]
    Window,
}

impl Limit {
    pub const ALL: [Self; 9] = [
        Self::ObjectFile,
        Self::ArchiveEntries,
        Self::Nesting,
        Self::AliasExpansion,
        Self::Document,
        Self::Line,
        Self::ArchiveDepth,
        Self::StreamedZip,
        Self::Window,
    ];
}

impl From<Limit> for std::io::Error {
    fn from(limit: Limit) -> Self {
        Self::new(std::io::ErrorKind::InvalidData, limit)
    }
}
