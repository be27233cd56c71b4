//! Objects and texts from a cluster or a dump. It knows no plugin and no finding.
//!
//! A reader declares its [`Needs`]. [`Reader`] answers the needs of several readers with one read,
//! and each claims its answers from its own [`Gathered`].

pub mod cluster;
mod error;
mod evidence;
mod gathered;
pub mod kind;
pub mod klog;
pub mod limits;
pub mod probe;
mod progress;
mod reader;
mod saved;
pub mod trim;

pub use error::Error;
pub use evidence::{
    Answer, Clock, ClusterIdentity, Document, Extents, Fold, Gone, Grant, Line, Missing, Need,
    NeedId, Needs, Objects, Origin, PodLog, Provenance, Query, Right, Sample, SourceKind, Text,
    TextKind, Texts, Unusable, Weight, Whole,
};
pub use gathered::{Gathered, wall_clock};
pub use progress::{Bar, Progress};
pub use reader::Reader;
#[doc(hidden)]
pub use saved::cross_check;
pub use saved::save::Archive;
pub use saved::{append_line, create_private, parse_yaml, read_text};
pub use saved::{backup_name, save_path};
