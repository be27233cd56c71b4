//! Sends each file of the inputs to what can read it, and parses object files in parallel.

mod early;
mod loose;
mod saved;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};

use jiff::Timestamp;

use self::early::EarlyFiles;
use super::answers::Answers;
use super::contents::Contents;
use super::dialect::Dialect;
use super::input_file::{InputFile, Role};
use super::inputs::Inputs;
use super::layout::{self, Place};
use super::manifest::{self, Manifest};
use super::objects::{ObjectFile, Rules};
use crate::archive::backup_name;
use crate::archive::walk::{self, Item, Stop, Visitor};
use crate::evidence::collected::Collected;
use crate::kind::{self, Kind};
use crate::limits::{self, Limit};
use crate::parse::text::decoded;
use crate::parse::times;
use crate::parse::yaml::parser_pool;
use crate::{Error, Needs, Query};

const HEAD_BYTES: u64 = 64 << 10;
/// A larger file is parsed as it is read, and never held whole.
const HELD_BYTES: u64 = 16 << 20;
/// With this much waiting for a parser, the reader parses too, so that memory stays bounded.
const QUEUED_BYTES: usize = 16 << 20;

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
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = parser_pool(cores.min(8))?;
    let rules = Rules { needs: &needs, keep_json: keep, wall_clock: Timestamp::now(), pool: &pool };
    let queued = AtomicUsize::new(0);
    let (sender, parsed) = mpsc::channel();
    let (mut inputs, mut spares) = (Inputs::default(), Vec::new());

    pool.in_place_scope(|scope| {
        let mut reader = Reader {
            rules,
            scope,
            queued: &queued,
            sender,
            inputs: &mut inputs,
            answers: &mut answers,
            spares: &mut spares,
            input: String::new(),
            is_sosreport: false,
            has_several_inputs: paths.len() > 1,
            files: 0,
            manifests: BTreeMap::new(),
            early: EarlyFiles::default(),
            fatal_error: None,
        };
        paths.iter().try_for_each(|path| reader.read_input(path))
    })?;

    for (name, cause) in &inputs.cut_archives {
        if !inputs.folders.is_side_path(name) {
            answers.iter_mut().for_each(|answers| answers.add_truncation(name, cause));
        }
    }
    let mut parsed: Vec<(InputFile, Contents)> = parsed.into_iter().collect();
    parsed.sort_by_key(|(file, _)| file.number);
    for (file, contents) in parsed {
        share_out(file, contents, &mut inputs, &mut answers)?;
    }
    for (file, bytes) in spares {
        if !inputs.has_list_for(&file) {
            let contents = pool.install(|| ObjectFile::new(rules, &file).read_bytes(&bytes));
            share_out(file, contents, &mut inputs, &mut answers)?;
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
    mut file: InputFile,
    mut contents: Contents,
    inputs: &mut Inputs,
    answers: &mut [Answers],
) -> Result<(), Error> {
    if !file.is_explicit {
        file.dump = inputs.folders.dump_of(&file.name);
    }
    let file = &file;
    if matches!(file.role, Role::Dump { .. })
        && let Some(guest) = inputs.folders.guest_instead_of(file.dump, file.namespace.as_deref())
    {
        let note = format!("read as the hosted cluster in {guest}, not as its management cluster");
        answers.iter_mut().for_each(|answers| answers.add_note(&note));
        return Ok(());
    }
    let should_hold_objects =
        file.is_explicit || matches!(file.role, Role::Dump { .. } | Role::Insights { .. });
    if should_hold_objects && !contents.has_objects && contents.entries.is_empty() {
        contents.damage.get_or_insert_with(|| "it holds no Kubernetes objects".to_owned());
    }
    if file.is_explicit
        && let Some(damage) = &contents.damage
    {
        return Err(Error::file(&file.name, damage));
    }
    inputs.add(file, &contents);
    for answers in answers {
        answers.add_objects(file, &mut contents, &inputs.folders);
    }
    Ok(())
}

struct Reader<'a, 'scope> {
    rules: Rules<'scope>,
    scope: &'a rayon::Scope<'scope>,
    queued: &'scope AtomicUsize,
    sender: Sender<(InputFile, Contents)>,
    inputs: &'a mut Inputs,
    answers: &'a mut [Answers<'scope>],
    /// Single objects that a dump also holds as a list. They are parsed only if that list is not.
    spares: &'a mut Vec<(InputFile, Vec<u8>)>,
    /// The input being read, as the user named it.
    input: String,
    /// It is the top folder of a sosreport.
    is_sosreport: bool,
    has_several_inputs: bool,
    files: usize,
    /// Of the `--save` archives in that input, by their folders.
    manifests: BTreeMap<String, Manifest>,
    early: EarlyFiles,
    /// Ends the run once the current input has been walked.
    fatal_error: Option<Error>,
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
            let is_entry = manifest::folder_of_entry(item.path).is_some();
            let role = if is_entry { Role::without_manifest(&file.name) } else { Role::Loose };
            return self.loose(InputFile { role, ..file }, item);
        }
        if self.saved(&file, item.path, item.content)
            || backup_name::matches(item.path, backup_name::UNDO)
        {
            return;
        }
        if backup_name::matches(item.path, backup_name::OBJECTS) {
            return self.loose(InputFile { role: Role::backup(&file.name), ..file }, item);
        }
        self.by_place(file, item);
    }

    fn unreadable(&mut self, path: &str, cause: String) {
        // Whatever should be at that path is as damaged as a file that cannot be read.
        struct Unreadable(String);
        impl Read for Unreadable {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::Error::other(self.0.clone()))
            }
        }
        let content = &mut Unreadable(cause);
        self.visit(Item { path, is_explicit: false, size: None, modified: None, content });
    }

    fn link_loop(&mut self, path: &str) {
        self.inputs.link_loops.push(format!("{}/{path}", self.input));
    }

    fn truncated(&mut self, path: &str, error: &io::Error) {
        let name = format!("{}/{path}", self.input);
        self.inputs.cut_archives.push((name, error.to_string()));
    }
}

fn head(content: &mut dyn Read) -> String {
    let mut bytes = Vec::new();
    if decoded(content).take(HEAD_BYTES).read_to_end(&mut bytes).is_err() {
        return String::new();
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Reader<'_, '_> {
    fn read_input(&mut self, input: &Path) -> Result<(), Error> {
        let name = input.display().to_string();
        self.input = if name == "-" {
            "standard input".to_owned()
        } else {
            name.trim_end_matches('/').to_owned()
        };
        self.is_sosreport = input.join(walk::SOS_COMMANDS).is_dir();
        self.inputs.folders.input += 1;
        self.inputs.names.push(self.input.clone());
        match walk::walk(input, &self.input.clone(), self) {
            Ok(()) => {}
            Err(Stop::Refused(error)) => return Err(Error::file(&self.input, error)),
            Err(Stop::Limit(cause)) => return Err(Error::file(&self.input, cause)),
            Err(Stop::Truncated(error)) => {
                for answers in self.answers.iter_mut() {
                    answers.add_truncation(&self.input, &error.to_string());
                }
            }
        }
        self.end_archives().map_err(|error| Error::file(&self.input, error))?;
        self.fatal_error.take().map_or(Ok(()), Err)
    }

    /// Reads a file as what its path says that it is.
    fn by_place(&mut self, mut file: InputFile, item: Item) {
        let located = layout::locate(item.path, self.is_sosreport);
        file.root = located.root.map(|root| format!("{}/{root}", self.input));
        self.inputs.folders.saw(&file, &located.place, item.modified);
        match located.place {
            Place::Resource { group, plural, namespace, is_list, dialect } => {
                let is_meant = |kind: &Kind| kind.plural == plural && kind.is_in(group);
                let is_spare = dialect == Dialect::Copy
                    || (!is_list && (plural == "pods" || group == "config.openshift.io"));
                let file = InputFile { role: Role::Dump { is_list, is_spare }, dialect, ..file };
                self.placed(file, is_meant, namespace, item);
            }
            Place::Insights { kind, namespace, caveat } => {
                let is_meant = |other: &Kind| (other.group, other.name) == (kind.group, kind.name);
                let file = InputFile { role: Role::Insights { caveat }, ..file };
                self.placed(file, is_meant, namespace, item);
            }
            Place::Log(log) => self.container_log(&file, &log, item.content),
            Place::Timestamp => {
                self.inputs.folders.timestamps(&file, times::timestamp_lines(&head(item.content)))
            }
            Place::InsightsMetrics => {
                self.inputs.folders.insights_sample(&file, times::first_sample(&head(item.content)))
            }
            Place::Unread => {}
            Place::Loose => self.loose(file, item),
        }
    }

    fn needs_where(&self, test: impl Fn(&Query) -> bool) -> BTreeSet<usize> {
        (0..self.rules.needs.len()).filter(|&at| test(&self.rules.needs[at].query)).collect()
    }

    /// A file whose place gives its kind is read only if a query wants that kind there.
    fn placed(
        &mut self,
        mut file: InputFile,
        is_meant: impl Fn(&Kind) -> bool,
        namespace: Option<&str>,
        item: Item,
    ) {
        file.needs =
            self.needs_where(|query| is_meant(query.kind) && query.covers_namespace(namespace));
        file.implied = match file.needs.first() {
            Some(&at) => Some(self.rules.needs[at].query.kind),
            // The ClusterVersion tells the dumps of two clusters apart.
            None if is_meant(&kind::CLUSTER_VERSION) => Some(&kind::CLUSTER_VERSION),
            None => return,
        };
        file.namespace = namespace.map(str::to_owned);
        match held(decoded(item.content), item.size) {
            Ok(Held::Whole(bytes)) if matches!(file.role, Role::Dump { is_spare: true, .. }) => {
                self.spares.push((file, bytes))
            }
            Ok(Held::Whole(bytes)) => self.parse(file, bytes),
            Ok(Held::Start(mut content)) => self.stream(file, &mut content),
            Err(error) => self.damaged(file, &error),
        }
    }

    /// Parses a file as it is read. Only so can it hold logs too.
    fn stream(&mut self, file: InputFile, content: &mut dyn Read) {
        let objects = ObjectFile::new(self.rules, &file);
        let contents = objects
            .read(content, &mut |log, content| self.container_log(&file, &log.into(), content));
        let _ = self.sender.send((file, contents));
    }

    fn damaged(&self, file: InputFile, error: &io::Error) {
        let contents = Contents { damage: Some(error.to_string()), ..Contents::default() };
        let _ = self.sender.send((file, contents));
    }

    fn parse(&self, file: InputFile, bytes: Vec<u8>) {
        let (rules, sender, queued, size) =
            (self.rules, self.sender.clone(), self.queued, bytes.len());
        let job = move || {
            let contents = ObjectFile::new(rules, &file).read_bytes(&bytes);
            queued.fetch_sub(size, Ordering::Relaxed);
            let _ = sender.send((file, contents));
        };
        if queued.fetch_add(size, Ordering::Relaxed) + size > QUEUED_BYTES {
            rules.pool.install(job);
        } else {
            self.scope.spawn(|_| job());
        }
    }
}

enum Held<R> {
    Whole(Vec<u8>),
    /// It is large. The reader still begins at its start.
    Start(R),
}

fn held(mut content: impl Read, size: Option<u64>) -> io::Result<Held<impl Read>> {
    let mut bytes = Vec::new();
    match size {
        Some(size) if size > limits::OBJECT_FILE_BYTES => return Err(Limit::ObjectFile.into()),
        Some(size) if size > HELD_BYTES => {}
        _ => {
            bytes.try_reserve_exact(size.unwrap_or(0) as usize + 1)?;
            if content.by_ref().take(HELD_BYTES + 1).read_to_end(&mut bytes)? as u64 <= HELD_BYTES {
                return Ok(Held::Whole(bytes));
            }
        }
    }
    Ok(Held::Start(io::Cursor::new(bytes).chain(content)))
}
