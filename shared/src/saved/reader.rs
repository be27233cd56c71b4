//! Sends each file of the inputs to what can read it, and parses object files in parallel.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};

use jiff::Timestamp;

use super::file::{decoded, read_all};
use super::layout::{self, Place};
use super::objects::{Contents, ObjectFile, Rules};
use super::save::{self, Manifest};
use super::sniff::{self, Syntax, mentions};
use super::source::{Role, Source};
use super::tally::Tally;
use super::times;
use super::walk::{self, Item, Stop, Visitor};
use crate::evidence::collected::Collected;
use crate::evidence::text::Scanner;
use crate::kind::{self, Kind};
use crate::limits::{self, Limit};
use crate::{Error, Needs, Origin, Sample};

const HEAD_BYTES: u64 = 64 << 10;
/// JSON past this size is parsed as it is read, and never held whole.
const STREAMED_BYTES: u64 = 4 << 20;
/// With this much waiting for a parser, the reader parses too, so that memory stays bounded.
const QUEUED_BYTES: usize = 16 << 20;
/// Deep YAML is parsed by recursion.
const PARSER_STACK_BYTES: usize = 8 << 20;

pub(crate) fn read(inputs: &[PathBuf], needs: &Needs, keep: bool) -> Result<Collected, Error> {
    let rules = Rules { needs: &needs.objects, keep_json: keep, wall_clock: Timestamp::now() };
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8));
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(PARSER_STACK_BYTES).build();
    let pool = pool.map_err(|error| Error::Failed(error.to_string()))?;
    let (mut tally, queued, (sender, parsed)) =
        (Tally::new(needs, rules.wall_clock), AtomicUsize::new(0), mpsc::channel());
    let mut spares = Vec::new();

    pool.in_place_scope(|scope| {
        let mut reader = Reader {
            needs,
            rules,
            pool: &pool,
            scope,
            queued: &queued,
            sender,
            tally: &mut tally,
            spares: &mut spares,
            input: String::new(),
            has_several_inputs: inputs.len() > 1,
            files: 0,
            manifest: None,
        };
        inputs.iter().try_for_each(|input| reader.read_input(input))
    })?;

    let mut parsed: Vec<(Source, Contents)> = parsed.into_iter().collect();
    parsed.sort_by_key(|(source, _)| source.number);
    for (source, contents) in parsed {
        tally.add(&source, contents)?;
    }
    for (source, bytes) in spares {
        if !tally.has_list_for(&source) {
            tally.add(
                &source,
                pool.install(|| ObjectFile::new(rules, source.implied).read_bytes(&bytes)),
            )?;
        }
    }
    tally.finish()
}

struct Reader<'a, 'scope> {
    needs: &'scope Needs,
    rules: Rules<'scope>,
    pool: &'a rayon::ThreadPool,
    scope: &'a rayon::Scope<'scope>,
    queued: &'scope AtomicUsize,
    sender: Sender<(Source, Contents)>,
    tally: &'a mut Tally<'scope>,
    /// Single objects that a dump also holds as a list. They are parsed only if that list is not.
    spares: &'a mut Vec<(Source, Vec<u8>)>,
    /// The input being read, as the user named it.
    input: String,
    has_several_inputs: bool,
    files: usize,
    /// If that input is a `--save` archive: its folder, and its manifest.
    manifest: Option<(String, Manifest)>,
}

impl Visitor for Reader<'_, '_> {
    fn visit(&mut self, item: Item) {
        self.files += 1;
        let name = if item.is_explicit {
            item.path.to_owned()
        } else {
            format!("{}/{}", self.input, item.path)
        };
        let source = Source::new(self.files, name, item.is_explicit);
        if item.is_explicit {
            return self.loose(source, item);
        }
        if self.saved(&source, item.path, item.content) {
            return;
        }
        let located = layout::locate(item.path);
        let source =
            Source { root: located.root.map(|root| format!("{}/{root}", self.input)), ..source };
        self.tally.folders.saw(&source, &located.place, item.modified);
        match located.place {
            Place::Resource { group, plural, namespace, is_list } => {
                let is_meant = |kind: &Kind| kind.plural == plural && kind.is_in(group);
                let is_spare = !is_list && (plural == "pods" || group == "config.openshift.io");
                self.placed(
                    Source { role: Role::Dump { is_list, is_spare }, ..source },
                    is_meant,
                    namespace,
                    item,
                );
            }
            Place::Insights { kind, namespace, caveat } => {
                self.placed(
                    Source { role: Role::Insights { caveat }, ..source },
                    |other| other == kind,
                    namespace,
                    item,
                );
            }
            Place::Log(log) => {
                if let Some(need) =
                    self.needs.texts.iter().position(|need| (need.kind.pod_logs)(&log))
                {
                    match walk::decompressed(item.content) {
                        Ok((content, _)) => self.text(need, &source, log.into(), decoded(content)),
                        Err(error) => self.tally.text_failed(need, &source, &error),
                    }
                }
            }
            Place::Timestamp => {
                self.tally.folders.timestamps(&source, times::timestamp_lines(&head(item.content)))
            }
            Place::InsightsMetrics => {
                self.tally.folders.insights_sample = times::first_sample(&head(item.content))
            }
            Place::Unread => {}
            Place::Loose => self.loose(source, item),
        }
    }

    fn unreadable(&mut self, path: &str, cause: String) {
        // Whatever should be at that path is as damaged as a file that cannot be read.
        struct Unreadable(String);
        impl Read for Unreadable {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::Error::other(self.0.clone()))
            }
        }
        self.visit(Item {
            path,
            is_explicit: false,
            size: None,
            modified: None,
            content: &mut Unreadable(cause),
        });
    }
}

fn head(content: &mut dyn Read) -> String {
    let bytes = walk::peek(decoded(content), HEAD_BYTES).map(|(head, _)| head).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Reader<'_, '_> {
    fn read_input(&mut self, input: &std::path::Path) -> Result<(), Error> {
        let name = input.display().to_string();
        self.input = if name == "-" {
            "standard input".to_owned()
        } else {
            name.trim_end_matches('/').to_owned()
        };
        self.manifest = None;
        self.tally.inputs.push(self.input.clone());
        match walk::walk(input, &self.input.clone(), self) {
            Ok(()) => {}
            Err(Stop::Refused(error)) => return Err(Error::file(&self.input, error)),
            Err(Stop::Truncated(error)) => self.tally.truncated(&self.input, &error),
        }
        self.tally.refusal.take().map_or(Ok(()), Err)
    }

    /// Reads a file of a `--save` archive, and tells whether it was one.
    fn saved(&mut self, source: &Source, path: &str, content: &mut dyn Read) -> bool {
        if let Some(folder) = path.strip_suffix(save::MANIFEST) {
            let bytes = read_all(content, None, limits::DOCUMENT_BYTES, Limit::Document);
            match bytes.map_err(|error| error.to_string()).and_then(|bytes| Manifest::parse(&bytes))
            {
                Ok(manifest) => {
                    self.tally.manifest(&self.input, &manifest);
                    self.manifest = Some((folder.to_owned(), manifest));
                }
                Err(cause) => self.tally.refusal = Some(Error::file(&self.input, cause)),
            }
            return true;
        }
        let Some((file, manifest)) = self
            .manifest
            .as_ref()
            .and_then(|(folder, manifest)| Some((path.strip_prefix(folder)?, manifest)))
        else {
            return false;
        };
        if let Some(saved) =
            manifest.objects.iter().find(|saved| saved.file.as_deref() == Some(file))
        {
            let needs = self.needs_where(|query| saved.covers(query));
            let source = Source {
                role: Role::Saved(manifest.outcome_for(saved, self.needs.plugin)),
                needs,
                ..source.clone()
            };
            let contents = ObjectFile::new(self.rules, None).read_json(content);
            let _ = self.sender.send((source, contents));
            return true;
        }
        let mut texts = manifest
            .texts
            .iter()
            .flat_map(|saved| saved.files.iter().map(move |text| (&saved.kind, text)));
        let Some((kind, text)) = texts.find(|(_, text)| text.file == file) else { return false };
        if let Some(need) = self.needs.texts.iter().position(|need| need.kind.name == kind) {
            self.text(need, source, text.origin.clone(), content);
        }
        true
    }

    fn needs_where(&self, test: impl Fn(&crate::Query) -> bool) -> BTreeSet<usize> {
        (0..self.needs.objects.len()).filter(|&at| test(&self.needs.objects[at].query)).collect()
    }

    /// A file whose place gives its kind is read only if a query wants that kind there.
    fn placed(
        &mut self,
        source: Source,
        is_meant: impl Fn(&Kind) -> bool,
        namespace: Option<&str>,
        item: Item,
    ) {
        let needs =
            self.needs_where(|query| is_meant(query.kind) && query.covers_namespace(namespace));
        // The ClusterVersion tells the dumps of two clusters apart.
        let identity = Some(&kind::CLUSTER_VERSION).filter(|kind| is_meant(kind));
        let Some(implied) = needs.first().map(|&at| self.needs.objects[at].query.kind).or(identity)
        else {
            return;
        };
        let source = Source {
            implied: Some(implied),
            needs,
            namespace: namespace.map(str::to_owned),
            ..source
        };
        match read_all(
            decoded(item.content),
            item.size,
            limits::OBJECT_FILE_BYTES,
            Limit::ObjectFile,
        ) {
            Ok(bytes) if matches!(source.role, Role::Dump { is_spare: true, .. }) => {
                self.spares.push((source, bytes))
            }
            Ok(bytes) => self.parse(source, bytes),
            Err(error) => self.damaged(source, &error),
        }
    }

    fn damaged(&self, source: Source, error: &io::Error) {
        let _ = self
            .sender
            .send((source, Contents { damage: Some(error.to_string()), ..Contents::default() }));
    }

    fn parse(&self, source: Source, bytes: Vec<u8>) {
        let (rules, sender, queued, size) =
            (self.rules, self.sender.clone(), self.queued, bytes.len());
        let job = move || {
            let contents = ObjectFile::new(rules, source.implied).read_bytes(&bytes);
            queued.fetch_sub(size, Ordering::Relaxed);
            let _ = sender.send((source, contents));
        };
        match queued.fetch_add(size, Ordering::Relaxed) + size > QUEUED_BYTES {
            true => self.pool.install(job),
            false => self.scope.spawn(|_| job()),
        }
    }

    fn loose(&mut self, source: Source, item: Item) {
        if let Err(error) = self.try_loose(source.clone(), item) {
            self.damaged(source, &error);
        }
    }

    fn try_loose(&mut self, source: Source, item: Item) -> io::Result<()> {
        let (content, was_compressed) = walk::decompressed(item.content)?;
        let size = item.size.filter(|_| !was_compressed);
        let (head, mut content) = walk::peek(
            decoded(content),
            size.map_or(HEAD_BYTES, |size| (size * 2).min(HEAD_BYTES)),
        )?;
        let preamble = sniff::preamble_length(&head);
        io::copy(&mut content.by_ref().take(preamble as u64), &mut io::sink())?;
        let head = String::from_utf8_lossy(&head[preamble..]);

        if !sniff::opens_as_objects(&head) {
            let sample = Sample { path: item.path, head: &head, is_explicit: item.is_explicit };
            if let Some(need) =
                self.needs.texts.iter().position(|need| (need.kind.recognises)(&sample))
            {
                // Several folders may each hold a file of this name.
                let name = if self.has_several_inputs { &source.name } else { item.path };
                self.text(need, &source, Origin::named(name), content);
                return Ok(());
            }
            if !sniff::mentions_objects(&head) {
                let known: Vec<&str> = self.needs.texts.iter().map(|need| need.kind.what).collect();
                self.tally.unused(&source, sniff::diagnose(&head, &known));
                return Ok(());
            }
        }
        let is_json = sniff::syntax(head.as_bytes()) == Syntax::Json;
        if size.is_some_and(|size| size > limits::OBJECT_FILE_BYTES) {
            let needs = self.needs_where(|query| mentions(head.as_bytes(), query.kind));
            self.damaged(Source { needs, ..source }, &Limit::ObjectFile.into());
        } else if is_json && size.is_none_or(|size| size > STREAMED_BYTES) {
            let needs = self.needs_where(|query| mentions(head.as_bytes(), query.kind));
            let contents = ObjectFile::new(self.rules, None).read_json(content);
            let _ = self.sender.send((Source { needs, ..source }, contents));
        } else {
            let bytes = read_all(content, size, limits::OBJECT_FILE_BYTES, Limit::ObjectFile)?;
            let needs = self.needs_where(|query| mentions(&bytes, query.kind));
            // An empty list names no kind, and is small.
            if !needs.is_empty()
                || source.is_explicit
                || bytes.len() < 512
                || mentions(&bytes, &kind::CLUSTER_VERSION)
            {
                self.parse(Source { needs, ..source }, bytes);
            }
        }
        Ok(())
    }

    fn text(&mut self, need: usize, source: &Source, origin: Origin, content: impl Read) {
        let mut scanner = Scanner::new(&self.needs.texts[need], origin, self.rules.keep_json);
        if let Err(error) = scanner.read(content) {
            self.tally.text_failed(need, source, &error);
        }
        self.tally.texts[need].folded.push(scanner.finish());
    }
}
