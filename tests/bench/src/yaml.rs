//! A YAML list of 300 MB: as kubectl indents it, as yq does, and cut short.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::dump;
use crate::measure::{Bench, Goal, Memory, row};
use crate::saved::changes;

const EVENTS: usize = 450_000;

/// Block style, with a string in quotes unless it is a plain word.
fn write_fields(out: &mut impl Write, object: &Value, first: &str, indent: &str) -> Result<()> {
    let is_word = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "./-".contains(c))
    };
    for (at, (key, value)) in object.as_object().into_iter().flatten().enumerate() {
        write!(out, "{}{key}:", if at == 0 { first } else { indent })?;
        match value {
            Value::Object(_) => {
                let indent = format!("{indent}  ");
                writeln!(out)?;
                write_fields(out, value, &indent, &indent)?;
            }
            Value::String(text) if is_word(text) => writeln!(out, " {text}")?,
            other => writeln!(out, " {other}")?,
        }
    }
    Ok(())
}

pub fn list(bench: &Bench, scale: usize) -> Result<()> {
    let count = EVENTS * scale;
    let create = |name| File::create(bench.dir().join(name)).map(BufWriter::new);
    let (mut yaml, mut json) = (create("events.yaml")?, create("events.jsonl")?);
    writeln!(yaml, "apiVersion: v1\nitems:")?;
    for event in (0..count).map(dump::event) {
        write_fields(&mut yaml, &event, "- ", "  ")?;
        writeln!(json, "{event}")?;
    }
    writeln!(yaml, "kind: List")?;
    yaml.flush().and(json.flush())?;
    bench.shell("sed 's/^[- ]/  &/' events.yaml > yq.yaml; head -c -100 events.yaml > cut.yaml")?;
    let megabytes = bench.dir().join("events.yaml").metadata()?.len() / 1_000_000;

    // yq holds the whole list, which takes many gigabytes.
    let jq = r#"jq -c 'select(.reason == "OperatorStatusChanged") | .message' events.jsonl"#;
    let timeline = |file| format!("kubectl-upgrade-history timeline -f {file}");
    for file in ["events.yaml", "yq.yaml"] {
        let (found, made) = (changes(bench, file)?, count.div_ceil(dump::CHANGE_EVERY));
        ensure!(found == made, "of {made} changes in {file} we found {found}");
    }
    for (work, script) in [
        (format!("`timeline` on a YAML list of {megabytes} MB"), timeline("events.yaml")),
        ("the same in yq's indentation".to_owned(), timeline("yq.yaml")),
        ("the same, cut short".to_owned(), timeline("cut.yaml 2>&1 | grep -q truncated")),
    ] {
        let (ours, peer) = bench.in_turn(&script, jq, 3)?;
        let goal = Goal::faster(1.0).and(Memory::Under100Megabytes);
        row(&work, &ours, "`jq` selecting the same from JSON lines", peer.as_ref(), goal);
    }
    bench.shell("rm events.yaml events.jsonl yq.yaml cut.yaml").map(drop)
}
