//! What the cluster-triage plugins share. `docs/architecture.md` shows the flow.
//!
//! A plugin implements [`Plugin`] and calls [`main`]. Each of its subcommands is one of two things:
//!
//! - an [`Inspection`], which turns evidence into a [`Report`]. [`Session::inspect`] runs it.
//! - a [`write::Remedy`], which turns evidence into a plan. [`Session::remedy`] runs it.
//!
//! Both get their evidence from a [`Gather`], which does not know if a cluster or a dump is read.

mod catalogue;
mod cli;
mod commands;
mod compat;
mod error;
mod evidence;
mod fleet;
mod gate;
pub mod kind;
pub mod klog;
pub mod limits;
pub mod live;
pub mod object;
mod output;
mod progress;
pub mod redact;
mod report;
mod saved;
mod signal;
mod source;
pub mod text;
pub mod trim;
pub mod write;

pub use catalogue::{Check, Code, Severity, Skipped, Spec};
pub use cli::{Plugin, Session, Slot, main};
pub use commands::{Commands, Next, NextKind};
pub use error::Error;
pub use evidence::{
    Answer, Clock, ClusterIdentity, Context, Document, Fold, Gone, Line, Missing, Needs,
    ObjectsKey, Origin, PodLog, Query, Sample, SourceKind, Text, TextKey, TextKind, Weight,
};
pub use gate::{Exit, Gate};
pub use output::Output;
pub use progress::Progress;
pub use report::{
    Body, Cell, Finding, Links, Markup, Metrics, NO_READY_WORKER, NodeHealth, OPERATOR_DOWN,
    Objection, Page, Report, Subject, Table, Tone, UNEXPLAINED_CONDITION, markup, schema,
};
#[doc(hidden)]
pub use saved::cross_check;
pub use saved::{append_line, create_private, parse_yaml, read_text};
pub use signal::StopSignal;
pub use source::{Batch, Gather, Gathered, Inspection, Inspector, Reading, Source, Ticket};
