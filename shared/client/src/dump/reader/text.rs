//! Logs and tool outputs: each is read once, for every plugin that takes it.

use std::io::{self, Read};

use triage_text as text;

use super::Reader;
use crate::archive::compression::decompressed;
use crate::archive::file::{decoded, peek};
use crate::dump::answers::Answers;
use crate::dump::input_file::{InputFile, NotCollected};
use crate::dump::layout::{LogFile, Sign};
use crate::evidence::text::Scanner;
use crate::parse::pasted;
use crate::parse::runtime_log;
use crate::{Error, Origin, TextKind};

const BLOCK_BYTES: usize = 128 << 10;
/// What a kubelet or `kubectl cluster-info dump` writes in place of a log.
const NO_LOG: [&str; 4] = [
    "unable to retrieve container logs for ",
    "failed to try resolving symlinks in path ",
    "Request log error: ",
    "Create log request error: ",
];

/// One plugin's need for a kind of text.
#[derive(Clone, Copy)]
pub(super) struct Taker {
    pub plugin: usize,
    need: usize,
}

/// The log's lines, or why the tool that made the dump did not get them.
fn open<'a>(file: &LogFile, content: &'a mut dyn Read) -> io::Result<Option<impl Read + 'a>> {
    let (head, content) = peek(runtime_log::plain(decoded(decompressed(content)?.0))?, 400)?;
    let head = String::from_utf8_lossy(&head);
    let first = head.lines().next().unwrap_or_default();
    let is_error = file.sign == Sign::Lost
        || first.starts_with("Error from server")
        || (pasted::is_kubectl_error(first) && head.lines().count() == 1)
        || NO_LOG.iter().any(|start| first.starts_with(start));
    let cause = match is_error {
        // Most containers have no previous log.
        true if file.log.previous => return Ok(None),
        true => text::shorten(first, 200),
        false if head.is_empty() && file.sign == Sign::SecondTry => {
            "the node did not send it".into()
        }
        // oc leaves an empty file for a log that it could not get.
        false if head.is_empty() => return Ok(None),
        false => return Ok(Some(content)),
    };
    Err(io::Error::other(NotCollected { log: file.origin().name, cause }))
}

impl Reader<'_, '_> {
    /// Every need for a text that passes the test, which gets the plugin's name too.
    pub(super) fn takers(&self, test: impl Fn(&str, &TextKind) -> bool) -> Vec<Taker> {
        let mut takers = Vec::new();
        for (plugin, Answers { needs, .. }) in self.answers.iter().enumerate() {
            let taking =
                needs.texts.iter().enumerate().filter(|(_, it)| test(needs.plugin, it.kind));
            takers.extend(taking.map(|(need, _)| Taker { plugin, need }));
        }
        takers
    }

    pub(super) fn container_log(
        &mut self,
        file: &InputFile,
        log: &LogFile,
        content: &mut dyn Read,
    ) {
        let takers = self.takers(|_, kind| (kind.pod_logs)(&log.log));
        if takers.is_empty() {
            return;
        }
        // A lost log among others does not make a file unusable, even one that the user named.
        let file = &InputFile { is_explicit: false, ..file.clone() };
        match open(log, content) {
            Ok(Some(mut content)) => self.text(&takers, file, log.origin(), &mut content),
            Ok(None) => {}
            Err(error) => takers.iter().for_each(|taker| self.text_failed(*taker, file, &error)),
        }
    }

    /// Feeds every taker. One that reaches its limit does not stop the others.
    pub(super) fn text(
        &mut self,
        takers: &[Taker],
        file: &InputFile,
        origin: Origin,
        content: &mut dyn Read,
    ) {
        if takers.is_empty() {
            return;
        }
        let start = |&taker: &Taker| {
            let need = &self.answers[taker.plugin].needs.texts[taker.need];
            (taker, Scanner::new(need, origin.clone(), self.rules.keep_json), Ok(()))
        };
        let mut scans: Vec<_> = takers.iter().map(start).collect();
        let mut buffer = vec![0; BLOCK_BYTES];
        let failure = loop {
            let read = match content.read(&mut buffer) {
                Ok(read) if read > 0 && scans.iter().any(|(_, _, pushed)| pushed.is_ok()) => read,
                outcome => break outcome.err(),
            };
            for (_, scanner, pushed) in &mut scans {
                *pushed = pushed.and_then(|()| scanner.push(&buffer[..read]));
            }
        };
        for (taker, scanner, pushed) in scans {
            if let Some(error) = pushed.err().map(io::Error::from).as_ref().or(failure.as_ref()) {
                self.text_failed(taker, file, error);
            }
            self.answers[taker.plugin].add_text(taker.need, file, scanner.finish());
        }
    }

    pub(super) fn text_failed(&mut self, taker: Taker, file: &InputFile, error: &io::Error) {
        if file.is_explicit {
            self.refusal = Some(Error::file(&file.name, error));
        }
        self.answers[taker.plugin].add_text_failure(taker.need, file, error);
    }
}
