//! The places that a file can have in a dump.

use crate::dump::dialect::Dialect;
use crate::kind::Kind;
use crate::{Origin, PodLog};

#[derive(Debug, PartialEq)]
pub(crate) enum Place<'a> {
    /// In a dump with a file or folder for each kind: a list, or one object of a folder.
    Resource {
        group: &'a str,
        plural: &'a str,
        namespace: Option<&'a str>,
        is_list: bool,
        dialect: Dialect,
    },
    /// In an Insights archive, whose objects may lack their kind.
    Insights {
        kind: &'static Kind,
        namespace: Option<&'a str>,
        caveat: Option<&'static str>,
    },
    /// The times of Insights' samples tell when it was gathered.
    InsightsMetrics,
    Log(LogFile),
    /// When collecting began and ended.
    Timestamp,
    /// A part of a dump that no plugin reads.
    Unread,
    /// Only its content can tell.
    Loose,
}

#[derive(Debug, PartialEq)]
pub(crate) struct LogFile {
    pub log: PodLog,
    /// Its own name, if the container has several such files.
    name: Option<String>,
    pub fetch: Fetch,
}

/// What a log's name says about the attempt to fetch it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fetch {
    FirstTry,
    /// A first attempt failed, so if this one is empty, it failed too.
    SecondTry,
    /// It holds an error in place of the log.
    Lost,
}

impl LogFile {
    pub fn origin(&self) -> Origin {
        let origin = Origin::from(self.log.clone());
        match &self.name {
            Some(name) => Origin { name: format!("{} ({name})", origin.name), ..origin },
            None => origin,
        }
    }
}

impl From<PodLog> for LogFile {
    fn from(log: PodLog) -> Self {
        Self { log, name: None, fetch: Fetch::FirstTry }
    }
}

impl Place<'_> {
    pub fn in_file(mut self, name: &str) -> Self {
        if let Self::Log(file) = &mut self {
            file.name = Some(name.to_owned());
        }
        self
    }

    pub fn with_fetch(mut self, fetch: Fetch) -> Self {
        if let Self::Log(file) = &mut self {
            file.fetch = fetch;
        }
        self
    }
}

pub(super) fn object_stem(file: &str) -> Option<&str> {
    [".yaml", ".json", ".yml"].iter().find_map(|extension| file.strip_suffix(extension))
}

pub(super) fn log<'a>(namespace: &str, pod: &str, container: &str, previous: bool) -> Place<'a> {
    let (namespace, pod, container) = (namespace.into(), pod.into(), container.into());
    Place::Log(PodLog { namespace, pod, container, previous }.into())
}
