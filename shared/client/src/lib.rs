//! Objects and texts from a cluster or a dump. It knows no plugin and no finding.
//!
//! A reader declares its [`Needs`]. [`Reader`] answers the needs of several readers with one read,
//! and each claims its answers from its own [`Gathered`].

mod archive;
pub mod cluster;
mod dump;
mod error;
mod evidence;
pub mod folder;
mod gathered;
pub mod kind;
pub mod limits;
mod parse;
pub mod pem;
pub mod probe;
mod progress;
mod reader;
pub mod trim;

pub use archive::backup_name;
pub use archive::write::{append_line, create_private};
#[doc(hidden)]
pub use dump::cross_check;
pub use dump::save::Archive;
pub use dump::save_path;
pub use error::Error;
pub use evidence::{
    Answer, Clock, ClusterIdentity, Denial, Document, Extents, Fold, Gone, Grant, Line, Missing,
    Need, NeedId, Needs, Objects, Origin, PodLog, Provenance, Query, Right, Sample, Selection,
    SourceKind, Text, TextKind, Texts, Unusable, Weight, Whole,
};
pub use gathered::{Gathered, wall_clock};
pub use parse::sniff::is_kubeconfig;
pub use parse::text::{read_text, read_text_if};
pub use parse::yaml::parse_yaml;
pub use progress::{Bar, Progress};
pub use reader::Reader;
