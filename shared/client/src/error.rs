/// Why a command stopped without a report.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command line asks for something that cannot be meant. Exits 2.
    #[error("{0}")]
    Usage(String),
    /// A file cannot be read or written. Exits 1.
    #[error("{path}: {cause}")]
    File { path: String, cause: String },
    /// The job cannot be done. Exits 1.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    pub fn file(path: impl AsRef<std::path::Path>, cause: impl ToString) -> Self {
        Self::File { path: path.as_ref().display().to_string(), cause: cause.to_string() }
    }
}
