//! The kinds of object that are recorded, and the records that each gives.

use jiff::Timestamp;
use triage_client::{Query, kind};
use triage_health::object::{ClusterOperator, ClusterVersion};

use crate::evidence::event::{self, Content, Event, WireEvent};
use crate::evidence::ledger::{MachineStream, RecordBody, Stream};
use crate::evidence::nodes::{Node, Pool};
use crate::needs;

/// One watch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feed {
    Main(Stream),
    Machines(MachineStream),
}

impl Feed {
    pub const OPERATORS: Self = Self::Main(Stream::ClusterOperators);
    pub const NODES: Self = Self::Machines(MachineStream::Nodes);
    pub const POOLS: Self = Self::Machines(MachineStream::MachineConfigPools);

    pub fn synced(self, replayed: bool, count: Option<usize>) -> RecordBody {
        match self {
            Self::Main(stream) => RecordBody::Synced { stream, replayed, count },
            Self::Machines(stream) => RecordBody::MachinesSynced { stream, replayed, count },
        }
    }

    pub fn lost(self, since: Timestamp, reason: String) -> RecordBody {
        match self {
            Self::Main(stream) => RecordBody::Lost { stream, since, reason },
            Self::Machines(stream) => RecordBody::MachinesLost { stream, since, reason },
        }
    }

    pub fn deleted(self, name: String) -> RecordBody {
        match self {
            Self::Main(_) => RecordBody::OperatorDeleted { name },
            Self::Machines(stream) => RecordBody::MachineDeleted { stream, name },
        }
    }
}

/// An object that is recorded.
pub trait Recorded: serde::de::DeserializeOwned + Send + 'static {
    const FEED: Feed;
    fn query() -> Query;
    fn record(self, listed: bool) -> Option<RecordBody>;

    /// Its name, if its removal is recorded.
    fn removable(&self) -> Option<&str> {
        None
    }
}

impl Recorded for ClusterVersion {
    const FEED: Feed = Feed::Main(Stream::ClusterVersions);

    fn query() -> Query {
        needs::version_query()
    }

    fn record(self, listed: bool) -> Option<RecordBody> {
        Some(RecordBody::ClusterVersion { listed, object: self.into() })
    }
}

impl Recorded for ClusterOperator {
    const FEED: Feed = Feed::OPERATORS;

    fn query() -> Query {
        needs::operators_query()
    }

    fn record(self, listed: bool) -> Option<RecordBody> {
        Some(RecordBody::ClusterOperator { listed, object: self.into() })
    }

    fn removable(&self) -> Option<&str> {
        Some(&self.metadata.name)
    }
}

impl Recorded for WireEvent {
    const FEED: Feed = Feed::Main(Stream::Events);

    fn query() -> Query {
        Query::list(&kind::EVENT).reasons(event::is_wanted)
    }

    fn record(self, _: bool) -> Option<RecordBody> {
        let says_nothing = matches!(Event::from(self.clone()).content, Content::Nothing);
        (!says_nothing).then(|| RecordBody::Event { object: self.into() })
    }
}

impl Recorded for Node {
    const FEED: Feed = Feed::NODES;

    fn query() -> Query {
        Query::list(&kind::NODE)
    }

    fn record(self, listed: bool) -> Option<RecordBody> {
        Some(RecordBody::Node { listed, object: self.into() })
    }

    fn removable(&self) -> Option<&str> {
        Some(self.name())
    }
}

impl Recorded for Pool {
    const FEED: Feed = Feed::POOLS;

    fn query() -> Query {
        Query::list(&kind::MACHINE_CONFIG_POOL)
    }

    fn record(self, listed: bool) -> Option<RecordBody> {
        Some(RecordBody::Pool { listed, object: self.into() })
    }

    fn removable(&self) -> Option<&str> {
        Some(self.name())
    }
}
