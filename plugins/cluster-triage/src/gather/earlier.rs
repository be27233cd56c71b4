//! The file of `--since`, if it is a report.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use triage_client::{Error, parse_yaml, read_text_if};
use triage_plugin::Body;
use triage_text::redact;

use crate::model::snapshot::Snapshot;
use crate::report::Triage;

#[derive(Deserialize)]
struct Envelope {
    kind: String,
}

/// `None` if it is something else, such as a dump.
pub fn read_report(path: &Path) -> Result<Option<Snapshot>, Error> {
    if path.is_dir() {
        return Ok(None);
    }
    // An uncompressed archive may hold a report, and always has a NUL.
    let is_report = |start: &str| start.contains("cluster-triage/v1") && !start.contains('\0');
    let Some(text) = read_text_if(path, is_report)? else { return Ok(None) };
    let damaged = |cause| Error::file(path, format!("the report is damaged: {cause}"));
    let Envelope { kind } = parse(&text).map_err(damaged)?;
    if kind != Triage::KIND {
        let why = format!(
            "it is a report of the kind {kind}; give one of `kubectl cluster-triage -o json`"
        );
        return Err(Error::file(path, why));
    }
    parse(&text).map(Some).map_err(damaged)
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(text).map_err(|error| redact::decode_error(&error));
    }
    let [only] = <[T; 1]>::try_from(parse_yaml(text)?).map_err(|_| "expected one document")?;
    Ok(only)
}
