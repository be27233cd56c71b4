//! Files that only their content can tell.

use std::io::{self, Read};

use triage_text as text;

use super::text::Recipient;
use super::{HEAD_BYTES, Held, Reader, held};
use crate::archive::compression::decompressed;
use crate::archive::stream::peek;
use crate::archive::walk::Item;
use crate::dump::answers::Answers;
use crate::dump::input_file::InputFile;
use crate::parse::parts::{self, LOG_START};
use crate::parse::sniff::{self, mentions};
use crate::parse::text::decoded;
use crate::parse::{pasted, runtime_log};
use crate::{Error, Origin, Sample, kind};

impl Reader<'_, '_> {
    pub(super) fn loose(&mut self, file: InputFile, item: Item) {
        let by_name = Sample { path: item.path, head: "", is_explicit: false };
        let Err(error) = self.try_loose(file.clone(), item) else { return };
        let recipients = self.recipients(|_, kind| kind.takes(&by_name));
        recipients.iter().for_each(|recipient| self.text_failed(*recipient, &file, &error));
        if recipients.is_empty() {
            self.damaged(file, &error);
        }
    }

    fn try_loose(&mut self, file: InputFile, item: Item) -> io::Result<()> {
        let (content, was_compressed) = decompressed(item.content)?;
        let size = if was_compressed { None } else { item.size };
        let most = size.map_or(HEAD_BYTES, |size| (size * 2 + 1).min(HEAD_BYTES));
        let (whole_head, mut content) = peek(runtime_log::plain(decoded(content))?, most)?;
        let bytes = &whole_head[pasted::preamble_length(&whole_head)..];
        let head = text::from_bytes(bytes);

        if !sniff::opens_as_objects(&head) && !head.starts_with(LOG_START) {
            let preamble = (whole_head.len() - bytes.len()) as u64;
            io::copy(&mut content.by_ref().take(preamble), &mut io::sink())?;
            let is_whole = (whole_head.len() as u64) < most;
            let mut bytes = if is_whole { pasted::without_prompt_below(bytes) } else { bytes };
            let head = text::from_bytes(bytes);
            let sample = Sample { path: item.path, head: &head, is_explicit: item.is_explicit };
            let mut recipients = self.recipients(|_, kind| kind.takes(&sample));
            recipients.dedup_by_key(|recipient| recipient.plugin);
            if !recipients.is_empty() || !sniff::mentions_objects(&head) {
                self.unused(&recipients, &file, &head);
                // Several folders may each hold a file of this name.
                let name = if self.has_several_inputs { &file.name } else { item.path };
                let content: &mut dyn Read = if is_whole { &mut bytes } else { &mut content };
                self.text(&recipients, &file, Origin::named(name), content);
                return Ok(());
            }
        }
        self.loose_objects(file, bytes, content, size);
        Ok(())
    }

    fn loose_objects(
        &mut self,
        mut file: InputFile,
        head: &[u8],
        content: impl Read,
        size: Option<u64>,
    ) {
        let content = held(content, size);
        let known = if let Ok(Held::Whole(bytes)) = &content { bytes } else { head };
        file.needs = self.needs_where(|query| mentions(known, query.kind));
        match content {
            Err(error) => self.damaged(file, &error),
            Ok(Held::Start(mut content)) => self.stream(file, &mut content),
            Ok(Held::Whole(bytes)) if parts::has_log(&bytes) => self.stream(file, &mut &bytes[..]),
            Ok(Held::Whole(bytes)) if is_worth_parsing(&file, &bytes) => self.parse(file, bytes),
            Ok(Held::Whole(_)) => {}
        }
    }

    /// Tells the other plugins that the file is of no use to them. If the user named it, some
    /// plugin must take it.
    fn unused(&mut self, recipients: &[Recipient], file: &InputFile, head: &str) {
        if file.is_explicit && recipients.is_empty() {
            let known = known_texts(self.answers.iter());
            self.fatal_error = Some(Error::file(&file.name, sniff::diagnose(head, &known)));
        }
        for (plugin, answers) in self.answers.iter_mut().enumerate() {
            if recipients.iter().all(|recipient| recipient.plugin != plugin) {
                answers.add_unused(file, sniff::diagnose(head, &known_texts([&*answers])));
            }
        }
    }
}

/// What a file could have been.
fn known_texts<'a>(plugins: impl IntoIterator<Item = &'a Answers<'a>>) -> Vec<&'static str> {
    let mut known = Vec::new();
    for kind in plugins.into_iter().flat_map(|own| &own.needs.texts).map(|need| need.kind) {
        if kind.recognises.is_some() && !known.contains(&kind.what) {
            known.push(kind.what);
        }
    }
    known
}

fn is_worth_parsing(file: &InputFile, bytes: &[u8]) -> bool {
    // What is left of a list that was cut short may name no kind, and is small.
    let may_be_cut = bytes.len() < 512;
    !file.needs.is_empty()
        || file.is_explicit
        || may_be_cut
        || mentions(bytes, &kind::CLUSTER_VERSION)
}
