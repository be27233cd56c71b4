use serde::{Deserialize, Serialize};

/// What a source gave for one need. Only a complete answer shows that something does not exist.
#[derive(Debug, Clone)]
pub enum Answer<T> {
    Complete(Vec<T>),
    /// Some of the items, and why there may be more.
    Partial(Vec<T>, String),
    Missing(Missing),
}

/// Why there is no answer. Each holds a sentence that names what was wanted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "cause", content = "reason", rename_all = "kebab-case")]
pub enum Missing {
    /// The user may not read it.
    #[error("{0}")]
    Forbidden(String),
    /// The server has no such type, so no such object exists.
    #[error("{0}")]
    NotServed(String),
    /// The dump or files do not hold it.
    #[error("{0}")]
    NotInInput(String),
    /// No connection, a failing server or a damaged file.
    #[error("{0}")]
    Unreadable(String),
}

/// An object that an older dump holds, and that a newer dump's whole list does not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gone {
    pub namespace: Option<String>,
    pub name: String,
    /// When the first dump without it was collected.
    pub by: jiff::Timestamp,
}

impl Missing {
    /// Whether the evidence may well exist, and a read of it failed.
    pub fn is_failed_read(&self) -> bool {
        matches!(self, Self::Forbidden(_) | Self::Unreadable(_))
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::Forbidden(reason)
            | Self::NotServed(reason)
            | Self::NotInInput(reason)
            | Self::Unreadable(reason) => reason,
        }
    }
}

impl<T> Answer<T> {
    /// The items that are known, which proves nothing about the others.
    pub fn known(&self) -> &[T] {
        match self {
            Self::Complete(items) | Self::Partial(items, _) => items,
            Self::Missing(_) => &[],
        }
    }

    /// The object of a query that names one.
    pub fn first(&self) -> Option<&T> {
        self.known().first()
    }

    pub fn is_complete(&self) -> bool {
        matches!(self, Self::Complete(_))
    }

    pub fn into_known(self) -> Vec<T> {
        match self {
            Self::Complete(items) | Self::Partial(items, _) => items,
            Self::Missing(_) => Vec::new(),
        }
    }

    /// Every item that exists, if that is known. A type that is not served has none.
    pub fn all(&self) -> Option<&[T]> {
        match self {
            Self::Complete(items) => Some(items),
            Self::Missing(Missing::NotServed(_)) => Some(&[]),
            Self::Partial(..) | Self::Missing(_) => None,
        }
    }

    pub fn missing(&self) -> Option<&Missing> {
        match self {
            Self::Missing(missing) => Some(missing),
            _ => None,
        }
    }

    /// Why the answer is not complete, for a `skipped` entry.
    pub fn gap(&self) -> Option<String> {
        match self {
            Self::Complete(_) => None,
            Self::Partial(_, reason) => Some(reason.clone()),
            Self::Missing(missing) => Some(missing.to_string()),
        }
    }

    /// Why [`Self::all`] is `None`.
    pub fn unknown(&self) -> Option<&str> {
        match self {
            Self::Complete(_) | Self::Missing(Missing::NotServed(_)) => None,
            Self::Partial(_, reason) => Some(reason),
            Self::Missing(missing) => Some(missing.reason()),
        }
    }

    /// Why the read failed, if it was forbidden or broke.
    pub fn failed_read(&self) -> Option<&Missing> {
        self.missing().filter(|missing| missing.is_failed_read())
    }

    /// How much is known, without the items. Answers of different types can so stand in one list.
    pub fn extent(&self) -> Answer<()> {
        match self {
            Self::Complete(_) => Answer::Complete(Vec::new()),
            Self::Partial(_, reason) => Answer::Partial(Vec::new(), reason.clone()),
            Self::Missing(missing) => Answer::Missing(missing.clone()),
        }
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Answer<U> {
        self.map_all(|items| items.into_iter().map(change).collect())
    }

    pub fn map_all<U>(self, change: impl FnOnce(Vec<T>) -> Vec<U>) -> Answer<U> {
        match self {
            Self::Complete(items) => Answer::Complete(change(items)),
            Self::Partial(items, reason) => Answer::Partial(change(items), reason),
            Self::Missing(missing) => Answer::Missing(missing),
        }
    }
}

/// Nothing known.
impl<T> Default for Answer<T> {
    fn default() -> Self {
        Self::Missing(Missing::NotInInput("not in the input".to_owned()))
    }
}
