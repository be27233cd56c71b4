//! Files that only their content can tell.

use std::io::{self, Read};

use triage_text as text;

use super::text::Taker;
use super::{HEAD_BYTES, Held, Reader, held};
use crate::archive::compression::decompressed;
use crate::archive::file::{decoded, peek};
use crate::archive::walk::Item;
use crate::dump::answers::Answers;
use crate::dump::input_file::InputFile;
use crate::parse::parts::LOG_START;
use crate::parse::pasted;
use crate::parse::runtime_log;
use crate::parse::sniff::{self, mentions};
use crate::{Error, Origin, Sample, kind};

impl Reader<'_, '_> {
    pub(super) fn loose(&mut self, file: InputFile, item: Item) {
        let by_name = Sample { path: item.path, head: "", is_explicit: false };
        let Err(error) = self.try_loose(file.clone(), item) else { return };
        let takers = self.takers(|_, kind| (kind.recognises)(&by_name));
        takers.iter().for_each(|taker| self.text_failed(*taker, &file, &error));
        if takers.is_empty() {
            self.damaged(file, &error);
        }
    }

    fn try_loose(&mut self, file: InputFile, item: Item) -> io::Result<()> {
        let (content, was_compressed) = decompressed(item.content)?;
        let size = item.size.filter(|_| !was_compressed);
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
            let mut takers = self.takers(|_, kind| (kind.recognises)(&sample));
            takers.dedup_by_key(|taker| taker.plugin);
            if !takers.is_empty() || !sniff::mentions_objects(&head) {
                self.unused(&takers, &file, &head);
                // Several folders may each hold a file of this name.
                let name = if self.has_several_inputs { &file.name } else { item.path };
                let content: &mut dyn Read = if is_whole { &mut bytes } else { &mut content };
                self.text(&takers, &file, Origin::named(name), content);
                return Ok(());
            }
        }
        let in_head = self.needs_where(|query| mentions(bytes, query.kind));
        match held(content, size) {
            Err(error) => self.damaged(InputFile { needs: in_head, ..file }, &error),
            Ok(Held::Start(mut content)) => {
                self.stream(InputFile { needs: in_head, ..file }, &mut content)
            }
            Ok(Held::Whole(bytes)) => {
                let needs = self.needs_where(|query| mentions(&bytes, query.kind));
                let file = InputFile { needs, ..file };
                if memchr::memmem::find(&bytes, LOG_START.as_bytes()).is_some() {
                    self.stream(file, &mut &bytes[..]);
                // What is left of a list that was cut short may name no kind, and is small.
                } else if !file.needs.is_empty()
                    || file.is_explicit
                    || bytes.len() < 512
                    || mentions(&bytes, &kind::CLUSTER_VERSION)
                {
                    self.parse(file, bytes);
                }
            }
        }
        Ok(())
    }

    /// Tells the other plugins that the file is of no use to them. If the user named it, some
    /// plugin must take it.
    fn unused(&mut self, takers: &[Taker], file: &InputFile, head: &str) {
        let known = |answers: &Answers| -> Vec<&str> {
            answers.needs.texts.iter().map(|need| need.kind.what).collect()
        };
        if file.is_explicit && takers.is_empty() {
            let known: Vec<&str> = self.answers.iter().flat_map(known).collect();
            self.refusal = Some(Error::file(&file.name, sniff::diagnose(head, &known)));
        }
        for (plugin, answers) in self.answers.iter_mut().enumerate() {
            if takers.iter().all(|taker| taker.plugin != plugin) {
                answers.add_unused(file, sniff::diagnose(head, &known(answers)));
            }
        }
    }
}
