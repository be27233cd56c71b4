//! Sends each file of the inputs to what can read it, and parses object files in parallel.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};

use jiff::Timestamp;

use super::answers::Answers;
use super::file::{decoded, read_all};
use super::input_file::{InputFile, Role};
use super::inputs::Inputs;
use super::layout::{self, Place};
use super::objects::{Contents, ObjectFile, Rules};
use super::save::{self, Manifest};
use super::sniff::{self, Syntax, mentions};
use super::times;
use super::walk::{self, Item, Stop, Visitor};
use crate::evidence::collected::Collected;
use crate::evidence::text::Scanner;
use crate::kind::{self, Kind};
use crate::limits::{self, Limit};
use crate::{Error, Needs, Origin, Query, Sample, TextKind};

const HEAD_BYTES: u64 = 64 << 10;
const TEXT_BLOCK_BYTES: usize = 128 << 10;
/// JSON past this size is parsed as it is read, and never held whole.
const STREAMED_BYTES: u64 = 4 << 20;
/// With this much waiting for a parser, the reader parses too, so that memory stays bounded.
const QUEUED_BYTES: usize = 16 << 20;
/// Deep YAML is parsed by recursion.
const PARSER_STACK_BYTES: usize = 8 << 20;

/// Walks each input once, and answers the needs of each plugin.
pub(crate) fn read(
    paths: &[PathBuf],
    plugins: &[Needs],
    keep: bool,
) -> Result<Vec<Collected>, Error> {
    let (mut needs, mut answers) = (Vec::new(), Vec::new());
    for plugin in plugins {
        answers.push(Answers::new(plugin, needs.len()));
        needs.extend(plugin.objects.iter().cloned());
    }
    let rules = Rules { needs: &needs, keep_json: keep, wall_clock: Timestamp::now() };
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8));
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(PARSER_STACK_BYTES).build();
    let pool = pool.map_err(|error| Error::Failed(error.to_string()))?;
    let (queued, (sender, parsed)) = (AtomicUsize::new(0), mpsc::channel());
    let (mut inputs, mut spares) = (Inputs::default(), Vec::new());

    pool.in_place_scope(|scope| {
        let mut reader = Reader {
            rules,
            pool: &pool,
            scope,
            queued: &queued,
            sender,
            inputs: &mut inputs,
            answers: &mut answers,
            spares: &mut spares,
            input: String::new(),
            has_several_inputs: paths.len() > 1,
            files: 0,
            manifest: None,
            refusal: None,
        };
        paths.iter().try_for_each(|path| reader.read_input(path))
    })?;

    let mut parsed: Vec<(InputFile, Contents)> = parsed.into_iter().collect();
    parsed.sort_by_key(|(file, _)| file.number);
    for (file, contents) in parsed {
        share_out(&file, contents, &mut inputs, &mut answers)?;
    }
    for (file, bytes) in spares {
        if !inputs.has_list_for(&file) {
            let contents = pool.install(|| ObjectFile::new(rules, file.implied).read_bytes(&bytes));
            share_out(&file, contents, &mut inputs, &mut answers)?;
        }
    }
    let cluster_id = inputs.cluster_id()?;
    let finish = |answers: Answers| Collected {
        cluster_id: cluster_id.cloned(),
        ..answers.finish(&inputs, rules.wall_clock)
    };
    Ok(answers.into_iter().map(finish).collect())
}

/// Gives each plugin its share of a file of objects. Damage is an error if the user named the file.
fn share_out(
    file: &InputFile,
    mut contents: Contents,
    inputs: &mut Inputs,
    answers: &mut [Answers],
) -> Result<(), Error> {
    let should_hold_objects = file.is_explicit || matches!(file.role, Role::Dump { .. });
    if should_hold_objects && !contents.has_objects && contents.entries.is_empty() {
        contents.damage.get_or_insert_with(|| "it holds no Kubernetes objects".to_owned());
    }
    if let Some(damage) = contents.damage.as_ref().filter(|_| file.is_explicit) {
        return Err(Error::file(&file.name, damage));
    }
    inputs.add(file, &contents);
    answers
        .iter_mut()
        .for_each(|answers| answers.add_objects(file, &mut contents, &inputs.folders));
    Ok(())
}

/// One plugin's need for a kind of text.
#[derive(Clone, Copy)]
struct Taker {
    plugin: usize,
    need: usize,
}

struct Reader<'a, 'scope> {
    rules: Rules<'scope>,
    pool: &'a rayon::ThreadPool,
    scope: &'a rayon::Scope<'scope>,
    queued: &'scope AtomicUsize,
    sender: Sender<(InputFile, Contents)>,
    inputs: &'a mut Inputs,
    answers: &'a mut [Answers<'scope>],
    /// Single objects that a dump also holds as a list. They are parsed only if that list is not.
    spares: &'a mut Vec<(InputFile, Vec<u8>)>,
    /// The input being read, as the user named it.
    input: String,
    has_several_inputs: bool,
    files: usize,
    /// If that input is a `--save` archive: its folder, and its manifest.
    manifest: Option<(String, Manifest)>,
    /// Ends the run once the current input has been walked.
    refusal: Option<Error>,
}

impl Visitor for Reader<'_, '_> {
    fn visit(&mut self, item: Item) {
        self.files += 1;
        let name = if item.is_explicit {
            item.path.to_owned()
        } else {
            format!("{}/{}", self.input, item.path)
        };
        let file = InputFile::new(self.files, name, item.is_explicit);
        if item.is_explicit {
            return self.loose(file, item);
        }
        if self.saved(&file, item.path, item.content) {
            return;
        }
        let located = layout::locate(item.path);
        let file =
            InputFile { root: located.root.map(|root| format!("{}/{root}", self.input)), ..file };
        self.inputs.folders.saw(&file, &located.place, item.modified);
        match located.place {
            Place::Resource { group, plural, namespace, is_list } => {
                let is_meant = |kind: &Kind| kind.plural == plural && kind.is_in(group);
                let is_spare = !is_list && (plural == "pods" || group == "config.openshift.io");
                self.placed(
                    InputFile { role: Role::Dump { is_list, is_spare }, ..file },
                    is_meant,
                    namespace,
                    item,
                );
            }
            Place::Insights { kind, namespace, caveat } => {
                self.placed(
                    InputFile { role: Role::Insights { caveat }, ..file },
                    |other| other == kind,
                    namespace,
                    item,
                );
            }
            Place::Log(log) => {
                let takers = self.takers(|_, kind| (kind.pod_logs)(&log));
                if !takers.is_empty() {
                    match walk::decompressed(item.content) {
                        Ok((content, _)) => self.text(&takers, &file, log.into(), decoded(content)),
                        Err(error) => self.text_failed(&takers, &file, &error),
                    }
                }
            }
            Place::Timestamp => {
                self.inputs.folders.timestamps(&file, times::timestamp_lines(&head(item.content)))
            }
            Place::InsightsMetrics => {
                self.inputs.folders.insights_sample = times::first_sample(&head(item.content))
            }
            Place::Unread => {}
            Place::Loose => self.loose(file, item),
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
        self.inputs.names.push(self.input.clone());
        match walk::walk(input, &self.input.clone(), self) {
            Ok(()) => {}
            Err(Stop::Refused(error)) => return Err(Error::file(&self.input, error)),
            Err(Stop::Truncated(error)) => {
                self.answers.iter_mut().for_each(|it| it.add_truncation(&self.input, &error));
            }
        }
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// Reads a file of a `--save` archive, and tells whether it was one.
    fn saved(&mut self, file: &InputFile, path: &str, content: &mut dyn Read) -> bool {
        if let Some(folder) = path.strip_suffix(save::MANIFEST) {
            let bytes = read_all(content, None, limits::DOCUMENT_BYTES, Limit::Document);
            match bytes.map_err(|error| error.to_string()).and_then(|bytes| Manifest::parse(&bytes))
            {
                Ok(manifest) => {
                    let readers =
                        self.answers.iter_mut().filter(|it| manifest.is_for(it.needs.plugin));
                    readers.for_each(|answers| answers.add_manifest(&manifest));
                    if let Some(id) = &manifest.cluster_id {
                        self.inputs.add_cluster_id(id, &self.input);
                    }
                    self.manifest = Some((folder.to_owned(), manifest));
                }
                Err(cause) => self.refusal = Some(Error::file(&self.input, cause)),
            }
            return true;
        }
        let Some((entry, manifest)) = self
            .manifest
            .as_ref()
            .and_then(|(folder, manifest)| Some((path.strip_prefix(folder)?, manifest)))
        else {
            return false;
        };
        if let Some(saved) =
            manifest.objects.iter().find(|saved| saved.file.as_deref() == Some(entry))
        {
            let readers = self.answers.iter().filter(|it| manifest.is_for(it.needs.plugin));
            let needs: BTreeSet<usize> = (readers.flat_map(|answers| answers.range.clone()))
                .filter(|&at| saved.covers(&self.rules.needs[at].query))
                .collect();
            if !needs.is_empty() {
                let file =
                    InputFile { role: Role::Saved(manifest.list(saved)), needs, ..file.clone() };
                let _ =
                    self.sender.send((file, ObjectFile::new(self.rules, None).read_json(content)));
            }
            return true;
        }
        let mut texts = manifest
            .texts
            .iter()
            .flat_map(|saved| saved.files.iter().map(move |text| (&saved.kind, text)));
        let Some((kind, text)) = texts.find(|(_, text)| text.file == entry) else { return false };
        let takers = self.takers(|plugin, wanted| manifest.is_for(plugin) && wanted.name == kind);
        self.text(&takers, file, text.origin.clone(), content);
        true
    }

    fn needs_where(&self, test: impl Fn(&Query) -> bool) -> BTreeSet<usize> {
        (0..self.rules.needs.len()).filter(|&at| test(&self.rules.needs[at].query)).collect()
    }

    /// Every need for a text that passes the test, which gets the plugin's name too.
    fn takers(&self, test: impl Fn(&str, &TextKind) -> bool) -> Vec<Taker> {
        let mut takers = Vec::new();
        for (plugin, Answers { needs, .. }) in self.answers.iter().enumerate() {
            let taking =
                needs.texts.iter().enumerate().filter(|(_, it)| test(needs.plugin, it.kind));
            takers.extend(taking.map(|(need, _)| Taker { plugin, need }));
        }
        takers
    }

    /// A file whose place gives its kind is read only if a query wants that kind there.
    fn placed(
        &mut self,
        file: InputFile,
        is_meant: impl Fn(&Kind) -> bool,
        namespace: Option<&str>,
        item: Item,
    ) {
        let needs =
            self.needs_where(|query| is_meant(query.kind) && query.covers_namespace(namespace));
        // The ClusterVersion tells the dumps of two clusters apart.
        let identity = Some(&kind::CLUSTER_VERSION).filter(|kind| is_meant(kind));
        let Some(implied) = needs.first().map(|&at| self.rules.needs[at].query.kind).or(identity)
        else {
            return;
        };
        let file = InputFile {
            implied: Some(implied),
            needs,
            namespace: namespace.map(str::to_owned),
            ..file
        };
        match read_all(
            decoded(item.content),
            item.size,
            limits::OBJECT_FILE_BYTES,
            Limit::ObjectFile,
        ) {
            Ok(bytes) if matches!(file.role, Role::Dump { is_spare: true, .. }) => {
                self.spares.push((file, bytes))
            }
            Ok(bytes) => self.parse(file, bytes),
            Err(error) => self.damaged(file, &error),
        }
    }

    fn damaged(&self, file: InputFile, error: &io::Error) {
        let _ = self
            .sender
            .send((file, Contents { damage: Some(error.to_string()), ..Contents::default() }));
    }

    fn parse(&self, file: InputFile, bytes: Vec<u8>) {
        let (rules, sender, queued, size) =
            (self.rules, self.sender.clone(), self.queued, bytes.len());
        let job = move || {
            let contents = ObjectFile::new(rules, file.implied).read_bytes(&bytes);
            queued.fetch_sub(size, Ordering::Relaxed);
            let _ = sender.send((file, contents));
        };
        match queued.fetch_add(size, Ordering::Relaxed) + size > QUEUED_BYTES {
            true => self.pool.install(job),
            false => self.scope.spawn(|_| job()),
        }
    }

    fn loose(&mut self, file: InputFile, item: Item) {
        if let Err(error) = self.try_loose(file.clone(), item) {
            self.damaged(file, &error);
        }
    }

    fn try_loose(&mut self, file: InputFile, item: Item) -> io::Result<()> {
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
            let mut takers = self.takers(|_, kind| (kind.recognises)(&sample));
            takers.dedup_by_key(|taker| taker.plugin);
            if !takers.is_empty() || !sniff::mentions_objects(&head) {
                self.unused(&takers, &file, &head);
                // Several folders may each hold a file of this name.
                let name = if self.has_several_inputs { &file.name } else { item.path };
                self.text(&takers, &file, Origin::named(name), content);
                return Ok(());
            }
        }
        let is_json = sniff::syntax(head.as_bytes()) == Syntax::Json;
        if size.is_some_and(|size| size > limits::OBJECT_FILE_BYTES) {
            let needs = self.needs_where(|query| mentions(head.as_bytes(), query.kind));
            self.damaged(InputFile { needs, ..file }, &Limit::ObjectFile.into());
        } else if is_json && size.is_none_or(|size| size > STREAMED_BYTES) {
            let needs = self.needs_where(|query| mentions(head.as_bytes(), query.kind));
            let contents = ObjectFile::new(self.rules, None).read_json(content);
            let _ = self.sender.send((InputFile { needs, ..file }, contents));
        } else {
            let bytes = read_all(content, size, limits::OBJECT_FILE_BYTES, Limit::ObjectFile)?;
            let needs = self.needs_where(|query| mentions(&bytes, query.kind));
            // An empty list names no kind, and is small.
            if !needs.is_empty()
                || file.is_explicit
                || bytes.len() < 512
                || mentions(&bytes, &kind::CLUSTER_VERSION)
            {
                self.parse(InputFile { needs, ..file }, bytes);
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

    /// Reads a text once, and feeds every taker.
    fn text(&mut self, takers: &[Taker], file: &InputFile, origin: Origin, mut content: impl Read) {
        if takers.is_empty() {
            return;
        }
        let scanner = |&Taker { plugin, need }: &Taker| {
            Scanner::new(
                &self.answers[plugin].needs.texts[need],
                origin.clone(),
                self.rules.keep_json,
            )
        };
        let mut scanners: Vec<Scanner> = takers.iter().map(scanner).collect();
        let mut buffer = vec![0; TEXT_BLOCK_BYTES];
        let mut scan = || loop {
            match content.read(&mut buffer)? {
                0 => return io::Result::Ok(()),
                read => scanners.iter_mut().try_for_each(|it| it.push(&buffer[..read]))?,
            }
        };
        if let Err(error) = scan() {
            self.text_failed(takers, file, &error);
        }
        for (taker, scanner) in takers.iter().zip(scanners) {
            self.answers[taker.plugin].add_text(taker.need, scanner.finish());
        }
    }

    fn text_failed(&mut self, takers: &[Taker], file: &InputFile, error: &io::Error) {
        if file.is_explicit {
            self.refusal = Some(Error::file(&file.name, error));
        }
        for taker in takers {
            self.answers[taker.plugin].add_text_failure(taker.need, file, error);
        }
    }
}
