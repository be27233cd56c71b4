//! What the cluster-triage plugins share.
//!
//! A plugin implements [`Plugin`] and calls [`main`]. An inspection then flows one way:
//!
//! ```ignore
//! let mut needs = Needs::default();
//! let nodes = needs.objects::<Node>(Query::list(&kind::NODE).main());
//! let mut gathered = session.gather(needs).await?;       // a cluster or a dump
//! let evidence = Evidence { nodes: gathered.objects(nodes) };
//! let context = gathered.finish()?;                      // writes --save
//! let report = analyse(&evidence, &context);             // pure
//! session.finish(report)                                 // prints, and gives the exit code
//! ```
//!
//! A write goes through [`Session::writer`] and the [`write`] module.

mod cli;
mod error;
mod evidence;
pub mod kind;
pub mod limits;
pub mod live;
pub mod object;
mod progress;
pub mod redact;
mod report;
mod saved;
pub mod text;
pub mod write;

pub use cli::{Check, Commands, Exit, Plugin, Session, Slot, Spec, main};
pub use error::Error;
pub use evidence::{
    Answer, Clock, Context, Document, Fold, Gathered, Line, Missing, Needs, ObjectsKey, Origin,
    PodLog, Query, Sample, Text, TextKey, TextKind,
};
pub use progress::Progress;
pub use report::{Body, Cell, Code, Finding, Page, Report, Severity, Skipped, Table, Tone, schema};
pub use saved::{create_private, parse_yaml, read_text};
