//! Logs and tool outputs: each is read once, for every plugin that takes it.

use std::io::{self, Read};

use triage_text as text;

use super::Reader;
use crate::archive::compression::decompressed;
use crate::archive::stream::peek;
use crate::dump::answers::Answers;
use crate::dump::input_file::InputFile;
use crate::dump::layout::{Fetch, LogFile};
use crate::dump::texts::NotCollected;
use crate::evidence::text::Scanner;
use crate::limits::Limit;
use crate::parse::text::decoded;
use crate::parse::{pasted, runtime_log};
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
pub(super) struct Recipient {
    pub plugin: usize,
    need: usize,
}

/// The log's lines, or why the tool that made the dump did not get them.
fn open<'a>(file: &LogFile, content: &'a mut dyn Read) -> io::Result<Option<impl Read + 'a>> {
    let (head, content) = peek(runtime_log::plain(decoded(decompressed(content)?.0))?, 400)?;
    let head = String::from_utf8_lossy(&head);
    let first = head.lines().next().unwrap_or_default();
    let is_error = file.fetch == Fetch::Lost
        || first.starts_with("Error from server")
        || (pasted::is_kubectl_error(first) && head.lines().count() == 1)
        || NO_LOG.iter().any(|start| first.starts_with(start));
    let lost = |cause| Err(io::Error::other(NotCollected { log: file.origin().name, cause }));
    if is_error {
        // Most containers have no previous log.
        return if file.log.previous { Ok(None) } else { lost(text::shorten(first, 200)) };
    }
    if !head.is_empty() {
        return Ok(Some(content));
    }
    if file.fetch == Fetch::SecondTry {
        return lost("the node did not send it".to_owned());
    }
    // oc leaves an empty file for a log that it could not get.
    Ok(None)
}

struct Scan {
    recipient: Recipient,
    scanner: Scanner,
    /// The limit that ended it.
    limit: Option<Limit>,
}

/// One scan that reaches its limit does not stop the others.
fn feed(scans: &mut [Scan], content: &mut dyn Read) -> io::Result<()> {
    let mut buffer = vec![0; BLOCK_BYTES];
    while scans.iter().any(|scan| scan.limit.is_none()) {
        let read = content.read(&mut buffer)?;
        if read == 0 {
            break;
        }
        for scan in scans.iter_mut().filter(|scan| scan.limit.is_none()) {
            scan.limit = scan.scanner.push(&buffer[..read]).err();
        }
    }
    Ok(())
}

impl Reader<'_, '_> {
    /// Every need for a text that passes the test, which gets the plugin's name too.
    pub(super) fn recipients(&self, test: impl Fn(&str, &TextKind) -> bool) -> Vec<Recipient> {
        let mut recipients = Vec::new();
        for (plugin, Answers { needs, .. }) in self.answers.iter().enumerate() {
            for (need, text) in needs.texts.iter().enumerate() {
                if test(needs.plugin, text.kind) {
                    recipients.push(Recipient { plugin, need });
                }
            }
        }
        recipients
    }

    pub(super) fn container_log(
        &mut self,
        file: &InputFile,
        log: &LogFile,
        content: &mut dyn Read,
    ) {
        let recipients = self.recipients(|_, kind| (kind.pod_logs)(&log.log));
        if recipients.is_empty() {
            return;
        }
        // A lost log among others does not make a file unusable, even one that the user named.
        let file = &InputFile { is_explicit: false, ..file.clone() };
        match open(log, content) {
            Ok(Some(mut content)) => self.text(&recipients, file, log.origin(), &mut content),
            Ok(None) => {}
            Err(error) => {
                recipients.iter().for_each(|recipient| self.text_failed(*recipient, file, &error))
            }
        }
    }

    pub(super) fn text(
        &mut self,
        recipients: &[Recipient],
        file: &InputFile,
        origin: Origin,
        content: &mut dyn Read,
    ) {
        if recipients.is_empty() {
            return;
        }
        let mut scans = Vec::new();
        for &recipient in recipients {
            let need = &self.answers[recipient.plugin].needs.texts[recipient.need];
            let scanner = Scanner::new(need, origin.clone(), self.rules.keep_json);
            scans.push(Scan { recipient, scanner, limit: None });
        }
        let fed = feed(&mut scans, content);
        for Scan { recipient, scanner, limit } in scans {
            if let Some(limit) = limit {
                self.text_failed(recipient, file, &limit.into());
            } else if let Err(error) = &fed {
                self.text_failed(recipient, file, error);
            }
            self.answers[recipient.plugin].add_text(recipient.need, file, scanner.finish());
        }
    }

    pub(super) fn text_failed(
        &mut self,
        recipient: Recipient,
        file: &InputFile,
        error: &io::Error,
    ) {
        if file.is_explicit {
            self.fatal_error = Some(Error::file(&file.name, error));
        }
        self.answers[recipient.plugin].add_text_failure(recipient.need, file, error);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_in_place_of_a_log_is_read_absent_or_lost() {
        for (text, previous, fetch, expected) in [
            ("started\n", false, Fetch::FirstTry, "read"),
            ("error: a\nstarted\n", false, Fetch::FirstTry, "read"),
            ("error: a\n", false, Fetch::FirstTry, "lost"),
            ("error: a\n", true, Fetch::FirstTry, "absent"),
            ("", false, Fetch::FirstTry, "absent"),
            ("", false, Fetch::SecondTry, "lost"),
            ("started\n", false, Fetch::Lost, "lost"),
        ] {
            let [namespace, pod, container] = ["n", "p", "c"].map(String::from);
            let mut file = LogFile::from(crate::PodLog { namespace, pod, container, previous });
            file.fetch = fetch;
            let outcome = match open(&file, &mut text.as_bytes()) {
                Ok(Some(_)) => "read",
                Ok(None) => "absent",
                Err(_) => "lost",
            };
            assert_eq!(outcome, expected, "{text:?}, {fetch:?}");
        }
    }
}
