//! The ledger: one JSON record a line. Every format version must stay readable;
//! `docs/timeline.md` describes it.

mod machines;
mod read;
mod record;

pub use machines::{MachineRecords, RecordedMachine};
pub use read::{Gap, GapCause, LEDGER, Ledger, RecordedOperator};
pub use record::{
    FORMAT, FORMAT_VERSION, MachineStream, Record, RecordBody, Stream, format_version,
};
