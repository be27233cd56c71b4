//! One line of a ledger.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_health::object::{ClusterOperator, ClusterVersion};

use crate::evidence::event::WireEvent;
use crate::evidence::nodes::{Node, Pool};

pub const FORMAT: &str = "cluster-triage/ledger";
pub const FORMAT_VERSION: u32 = 1;

/// Each line names the format, so that any part of a ledger is a ledger.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub format: String,
    pub format_version: u32,
    /// When the recorder learnt of it, by the server's clock.
    pub at: Timestamp,
    #[serde(flatten)]
    pub body: RecordBody,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum RecordBody {
    /// A recorder began.
    Start {
        cluster_id: Option<String>,
        once: bool,
    },
    /// `listed` means that it came from a list, so it may have changed more than once since the last.
    ClusterVersion {
        listed: bool,
        object: Box<ClusterVersion>,
    },
    ClusterOperator {
        listed: bool,
        object: Box<ClusterOperator>,
    },
    OperatorDeleted {
        name: String,
    },
    Event {
        object: Box<WireEvent>,
    },
    /// The ledger is up to date with this stream. `replayed` means that the server gives every
    /// change since contact was lost.
    Synced {
        stream: Stream,
        replayed: bool,
        /// How many objects the list had. A part of a ledger may lack some of them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        count: Option<usize>,
    },
    Lost {
        stream: Stream,
        since: Timestamp,
        reason: String,
    },
    Node {
        listed: bool,
        object: Box<Node>,
    },
    Pool {
        listed: bool,
        object: Box<Pool>,
    },
    MachineDeleted {
        stream: MachineStream,
        name: String,
    },
    /// As `Synced`. It is a type of its own, since readers skip unknown types but not unknown streams.
    MachinesSynced {
        stream: MachineStream,
        replayed: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        count: Option<usize>,
    },
    MachinesLost {
        stream: MachineStream,
        since: Timestamp,
        reason: String,
    },
    /// Nothing has changed, and the recorder still runs.
    Alive,
    Stop,
    /// A type that a later release added.
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    ClusterVersions,
    ClusterOperators,
    Events,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MachineStream {
    Nodes,
    MachineConfigPools,
}

/// The format version of a line, if it is a ledger's at all.
pub fn format_version(line: &str) -> Option<u32> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        format: String,
        format_version: u32,
    }
    let versioned: Versioned = serde_json::from_str(line).ok()?;
    (versioned.format == FORMAT).then_some(versioned.format_version)
}
