//! What makes a program one of these plugins. `docs/architecture.md` shows the flow.
//!
//! A plugin implements [`Plugin`] and calls [`main`]. Each of its subcommands is one of two things:
//!
//! - an [`Inspection`], which turns evidence into a [`Report`]. [`Session::inspect`] runs it.
//! - a [`write::Remedy`], which turns evidence into a plan. [`Session::remedy`] runs it.
//!
//! Both get their evidence from a [`Gather`], which does not know if a cluster or a dump is read.

mod check;
mod cli;
mod context;
mod fleet;
mod gate;
mod kubelet_journal;
mod lent;
mod missing_rights;
mod output;
mod report;
mod roles;
mod signal;
mod source;
mod spec;
pub mod write;

pub use check::{Check, CheckList, Checked, Checks, Gap, Model, Needed, Outline, Skipped};
pub use cli::{Plugin, Session, Slot, main};
pub use context::Context;
pub use gate::{Exit, Gate};
pub use kubelet_journal::KubeletJournal;
pub use lent::{Lendable, Lent};
pub use missing_rights::MissingRights;
pub use output::Output;
pub use report::{
    API_VERSION, Body, Cause, Cell, Exposition, Look, Markup, Metrics, Page, Report, Table, Tone,
    Widget, schema,
};
pub use signal::StopSignal;
pub use source::{Batch, Gather, Inspection, Inspector, Source};
pub use spec::Spec;
