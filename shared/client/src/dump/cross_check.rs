//! Checks of the readers against a plain parse, for the property tests and the fuzzer. Each takes
//! any text, and panics if the two disagree.

use std::io::{self, Read};

use jiff::Timestamp;
use serde_json::Value;

use super::layout;
use super::objects::{ObjectFile, Rules};
use crate::archive::walk;
use crate::evidence::ObjectNeed;
use crate::parse::cross_check::{POOL, trickle};
pub use crate::parse::cross_check::{json, yaml};
use crate::parse::{pasted, runtime_log, sniff, times};
use crate::{Query, kind};

/// A file of objects, with prompts and logs among them, reads the same in pieces of any size.
pub fn objects(text: &str) {
    let needs = [ObjectNeed::new::<Value>(Query::list(&kind::NODE))];
    let rules = Rules { needs: &needs, keep_json: true, wall_clock: Timestamp::MAX, pool: &POOL };
    let read = |reader: &mut dyn Read| {
        let mut logs = Vec::new();
        let contents =
            ObjectFile::loose(rules).read(reader, &mut |_, log| _ = log.read_to_end(&mut logs));
        let objects: Vec<_> = contents.entries.into_iter().map(|(_, entry)| entry.json).collect();
        (objects, logs, contents.listed, contents.damage)
    };
    assert_eq!(read(&mut text.as_bytes()), read(&mut trickle(text)));
}

/// The readers of single lines: paths, times, prompts, and a runtime's log.
pub fn lines(text: &str) {
    for is_sosreport in [false, true] {
        let root = layout::locate(text, is_sosreport).root;
        assert!(root.is_none_or(|root| text.starts_with(root)));
    }
    walk::is_archive_to_open(text);
    times::timestamp_lines(text);
    times::first_sample(text);
    times::newest_in(text, Timestamp::MAX);
    sniff::diagnose(text, &[]);
    pasted::without_prompts(text.as_bytes());
    let plain = |reader: &mut dyn Read| io::read_to_string(runtime_log::plain(reader).ok()?).ok();
    assert_eq!(plain(&mut text.as_bytes()), plain(&mut trickle(text)));
}
