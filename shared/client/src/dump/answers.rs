//! One plugin's answers, put together file by file.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;

use jiff::Timestamp;
use triage_text as text;

use super::contents::{Contents, share_of};
use super::folders::Folders;
use super::found::{Found, Scope};
use super::input_file::{DumpId, InputFile, Role};
use super::inputs::Inputs;
use super::manifest::{Manifest, Outcome, SavedList};
use super::spans::{Share, Spans};
use super::texts::{FoundText, LostText, NotCollected};
use crate::evidence::collected::{Collected, FoldedTexts};
use crate::evidence::text::Folded;
use crate::kind::{self, Kind};
use crate::{Clock, Missing, Needs, SourceKind, Unusable, Weight};

/// A damaged dump can have thousands of bad files. This many are named.
const DAMAGED_NAMED: usize = 20;
const UNUSED_KEPT: usize = 1000;

pub(super) struct Answers<'a> {
    pub needs: &'a Needs,
    /// Where its object needs stand among those of all plugins.
    pub range: Range<usize>,
    /// One for each object need.
    found: Vec<Found<'a>>,
    /// The files that hold an empty `kind: List`.
    empty_lists: Vec<InputFile>,
    /// Each file that it cannot read, with the cause.
    unused: Vec<(String, String)>,
    /// Each damaged file or object, with the cause.
    damaged: Vec<String>,
    lost_texts: Vec<LostText>,
    newest_object: Option<Timestamp>,
    /// What each dump gave.
    shares: BTreeMap<DumpId, Share>,
    texts: Vec<FoundText>,
    has_own_manifest: bool,
    /// An archive has a folder for another plugin.
    has_other_manifest: bool,
    collected: Collected,
}

impl<'a> Answers<'a> {
    pub fn new(needs: &'a Needs, first: usize) -> Self {
        let texts = needs.texts.iter().map(|_| FoldedTexts::default()).collect();
        Self {
            needs,
            range: first..first + needs.objects.len(),
            found: needs.objects.iter().map(|need| Found::new(&need.query)).collect(),
            empty_lists: Vec::new(),
            lost_texts: Vec::new(),
            unused: Vec::new(),
            damaged: Vec::new(),
            newest_object: None,
            shares: BTreeMap::new(),
            texts: Vec::new(),
            has_own_manifest: false,
            has_other_manifest: false,
            collected: Collected { texts, ..Collected::default() },
        }
    }

    pub fn add_unused(&mut self, file: &InputFile, cause: String) {
        if self.unused.len() < UNUSED_KEPT {
            self.unused.push((file.name.clone(), cause));
        }
    }

    pub fn add_text(&mut self, need: usize, file: &InputFile, folded: Folded) {
        self.texts.push(FoundText { need, file_name: file.name.clone(), dump: None, folded });
    }

    pub fn add_note(&mut self, note: &str) {
        if !self.collected.notes.iter().any(|known| known == note) {
            self.collected.notes.push(note.to_owned());
        }
    }

    pub fn add_text_failure(&mut self, need: usize, file: &InputFile, error: &io::Error) {
        if self.needs.texts[need].kind.weight == Weight::AnyLog {
            return;
        }
        let cause = format!("{}: {error}", file.name);
        self.collected.texts[need].failures.push(Missing::Unreadable(cause.clone()));
        self.lost_texts.push(LostText {
            file: file.clone(),
            weight: self.needs.texts[need].kind.weight,
            cause,
            was_not_served: error.get_ref().is_some_and(|inner| inner.is::<NotCollected>()),
        });
    }

    /// Anything may be in the part of an archive that is lost.
    pub fn add_truncation(&mut self, input: &str, error: &str) {
        let cause = format!("{input}: the archive is truncated or damaged ({error})");
        self.found.iter_mut().for_each(|found| found.damaged(&cause, None));
        self.collected.failures.push(cause);
    }

    /// A `--save` archive tells its time, and what was missing when it was written.
    pub fn add_manifest(&mut self, manifest: &Manifest) {
        if !manifest.is_for(self.needs.plugin) {
            self.has_other_manifest = true;
            return;
        }
        self.has_own_manifest = true;
        let collected = &mut self.collected;
        if collected.time.is_none_or(|(time, _)| time < manifest.as_of) {
            collected.time = Some((manifest.as_of, manifest.clock));
            collected.collected_from = manifest.collected_from;
            collected.context.clone_from(&manifest.context);
        }
        collected.source_kind = collected.source_kind.max(manifest.source_kind);
        collected.unusable.extend(manifest.unusable());
        collected.notes.extend(manifest.notes.iter().cloned());
        collected.failures.extend(manifest.failures.iter().cloned());
        for saved in &manifest.objects {
            let Outcome::Missing(missing) = &saved.outcome else { continue };
            for found in self.found.iter_mut().filter(|found| saved.covers(found.query)) {
                found.missing = Some(missing.clone());
            }
        }
        for (need, texts) in self.needs.texts.iter().zip(&mut collected.texts) {
            let saved = manifest.texts.iter().filter(|saved| saved.kind == need.kind.name);
            texts.failures.extend(saved.flat_map(|saved| saved.failures.iter().cloned()));
        }
    }

    /// Takes this plugin's share of a file of objects, if it would have read that file alone.
    pub fn add_objects(&mut self, file: &InputFile, all: &mut Contents, folders: &Folders) {
        let mut contents = all.take_share(&self.range);
        let mut expected: Vec<usize> = share_of(&file.needs, &self.range).collect();
        match &file.role {
            Role::LastResort(caveat) => return self.add_last_resort(file, contents, caveat),
            Role::Saved(list) => {
                for (_, entry) in contents.entries.iter_mut().filter(|(_, own)| own.json.is_some())
                {
                    entry.left_out.clone_from(list.left_out());
                }
                expected.retain(|&at| self.has_fields(at, list, &mut contents));
            }
            Role::Loose | Role::Dump { .. } | Role::Insights { .. } => {}
        }
        let is_saved = matches!(file.role, Role::Saved(_));
        let is_asked_for = !expected.is_empty() || file.is_read_by_all();
        let is_of_use = contents.meets_a_need();
        if !is_asked_for && (is_saved || !is_of_use) {
            return;
        }
        // Many side files name a kind. Damage to one counts only if it held wanted objects.
        if !is_of_use && folders.is_side_file(file) {
            return;
        }
        self.add_damage(file, &expected, &contents);
        if contents.damage.is_none() {
            self.add_lists(file, &expected, &contents, folders);
        }
        if contents.has_empty_list && matches!(file.role, Role::Loose) {
            self.empty_lists.push(file.clone());
        }
        self.add_times(file, &expected, &contents);
        for (at, entry) in contents.entries {
            // Each list of a `--save` archive answers only the queries that it covers.
            if !is_saved || expected.contains(&at) {
                self.found[at].add(entry, file);
            }
        }
    }

    /// Notes how new the objects are, and how much the file's dump has given.
    fn add_times(&mut self, file: &InputFile, expected: &[usize], contents: &Contents) {
        let newest = contents.newest.values().max().copied();
        self.newest_object = self.newest_object.max(newest);
        let Some(dump) = file.dump else { return };
        for &at in expected.iter().chain(&contents.listed).chain(&contents.sampled) {
            let query = self.found[at].query;
            if !query.is_identity {
                let share = self.shares.entry(dump).or_default();
                share.add(newest, contents.entries.len());
                share.has_main |= query.is_main;
            }
        }
    }

    fn add_last_resort(&mut self, file: &InputFile, contents: Contents, caveat: &str) {
        if let Some(damage) = contents.damage {
            self.add_unused(file, damage);
        }
        for (at, entry) in contents.entries {
            self.found[at].add_last_resort([entry], caveat);
        }
        for (at, time) in contents.newest {
            self.found[at].date_last_resort(time);
        }
    }

    /// Whether an archive's list has every field that this need reads. If not, another subcommand
    /// or release of the same plugin may still use it in part. To another plugin, and to a
    /// write that sends the objects back, it is missing.
    fn has_fields(&mut self, at: usize, list: &SavedList, contents: &mut Contents) -> bool {
        let need = &self.needs.objects[at];
        let Some(lack) = list.lack(need) else { return true };
        contents.malformed.retain(|(need, _)| *need != at);
        if list.saved_by == self.needs.plugin && !need.is_sent_back {
            let entries = contents.entries.extract_if(.., |(need, _)| *need == at);
            self.found[at].add_last_resort(entries.map(|(_, entry)| entry), &lack);
        } else {
            self.found[at].missing.get_or_insert(Missing::NotInInput(lack));
        }
        false
    }

    fn add_damage(&mut self, file: &InputFile, expected: &[usize], contents: &Contents) {
        if let Some(damage) = &contents.damage {
            let cause = format!("{}: {damage}", file.name);
            for &at in expected.iter().chain(&contents.sampled) {
                self.found[at].damaged(&cause, file.dump);
            }
            self.damaged.push(cause);
        }
        for (at, cause) in &contents.malformed {
            let cause = format!("{}: {cause}", file.name);
            self.found[*at].damaged(&cause, file.dump);
            self.damaged.push(cause);
        }
    }

    /// Notes which queries the file answers in full. In a dump its place tells, and else its text.
    fn add_lists(
        &mut self,
        file: &InputFile,
        expected: &[usize],
        contents: &Contents,
        folders: &Folders,
    ) {
        let is_selection = file.root.as_ref().is_some_and(|root| folders.is_selection(root));
        let caveat = match &file.role {
            Role::Loose => {
                for &at in &contents.listed {
                    let scope = Scope::Namespace(self.found[at].query.namespace.clone());
                    self.found[at].listed(file.dump, scope);
                }
                return;
            }
            Role::Dump { .. } if contents.has_page => {
                Some(format!("{} is only one page of a list", file.name))
            }
            Role::Dump { is_list: false, .. } if is_selection => {
                Some("`oc adm inspect` gathers only the objects that it is asked for".to_owned())
            }
            Role::Dump { .. } => None,
            Role::Insights { caveat } => caveat.map(str::to_owned),
            Role::Saved(list) => list.caveat(self.needs.plugin),
            Role::LastResort(_) => return,
        };
        let scope = match file.role {
            Role::Saved(_) => Scope::All,
            _ => Scope::Namespace(file.namespace.clone()),
        };
        for &at in expected {
            match &caveat {
                Some(caveat) => self.found[at].doubt(caveat),
                None => self.found[at].listed(file.dump, scope.clone()),
            }
        }
    }

    pub fn finish(mut self, inputs: &Inputs, wall_clock: Timestamp) -> Collected {
        let folders = &inputs.folders;
        self.take_empty_list_as_main();
        for found in &mut self.found {
            take_no_folder_as_none(found, folders);
            self.newest_object = self.newest_object.max(found.use_last_resort());
        }
        self.note_earlier_archive();
        self.place_texts(folders, wall_clock);
        let spans = Spans::new(folders, std::mem::take(&mut self.shares));
        self.keep_current_texts(folders, &spans);
        self.found.iter_mut().for_each(|found| found.prefer_newer(&spans));
        self.choose_time(&spans, folders, wall_clock);
        self.list_unusable(inputs);
        let unused = self.unused_note(folders);

        let mut collected = self.collected;
        for found in self.found {
            if let Some(damage) = found.damage()
                && found.query.is_main
                && !collected.failures.contains(damage)
            {
                collected.failures.push(damage.clone());
            }
            collected.objects.push(found.answer(&unused));
        }
        let source_kind = collected.source_kind.max(folders.fullest_kind());
        Collected { source: inputs.names.join(", "), source_kind, ..collected }
    }

    /// An archive with folders only for other plugins could never hold this one's evidence.
    fn note_earlier_archive(&mut self) {
        if self.has_own_manifest || !self.has_other_manifest {
            return;
        }
        self.collected.source_kind = SourceKind::EarlierArchive;
        let why = format!("the archive was saved by a release without {}", self.needs.plugin);
        for found in self.found.iter_mut().filter(|found| found.is_nothing()) {
            found.missing = Some(Missing::NotInInput(why.clone()));
        }
    }

    fn list_unusable(&mut self, inputs: &Inputs) {
        let not_followed = |name| format!("{name}: a symbolic link loop, not followed");
        let mut details: Vec<String> = inputs.link_loops.iter().map(not_followed).collect();
        let mut needed = std::mem::take(&mut self.damaged);
        for lost in self.lost_texts.drain(..) {
            if lost.only_added_detail(&inputs.folders) {
                details.push(lost.cause);
            } else {
                needed.push(lost.cause);
            }
        }
        let unusable = &mut self.collected.unusable;
        unusable.extend(named(needed));
        unusable.extend(named(details).map(|file| Unusable { is_detail: true, ..file }));
    }

    /// An empty `kind: List` stands for the first main kind, if the input has nothing of any. The
    /// file's name must say that kind. If the user named the file, it must only say no other.
    fn take_empty_list_as_main(&mut self) {
        let kinds: Vec<&Kind> = self.found.iter().map(|found| found.query.kind).collect();
        let mut main: Vec<_> = self.found.iter_mut().filter(|found| found.query.is_main).collect();
        if !main.iter().all(|found| found.is_nothing()) {
            return;
        }
        let Some(first) = main.first_mut() else { return };
        let kind = first.query.kind;
        for file in &self.empty_lists {
            let (_, name) = file.folder_and_file();
            let says_no_kind = !kinds.iter().any(|other| other.is_named_in(name));
            if kind.is_named_in(name) || (file.is_explicit && says_no_kind) {
                first.is_whole = true;
                self.collected.notes.push(format!(
                    "{name} is an empty List, taken as no {}; a failed `kubectl get` prints the same",
                    kind.plural
                ));
                return;
            }
        }
    }

    /// Finds each text's dump, and adds the text to what that dump gave.
    fn place_texts(&mut self, folders: &Folders, wall_clock: Timestamp) {
        for mut text in std::mem::take(&mut self.texts) {
            text.dump = folders.dump_of(&text.file_name);
            if text.is_of_other_cluster(folders) {
                continue;
            }
            if let Some(dump) = text.dump {
                let newest = text.folded.fold.newest_time().filter(|time| *time <= wall_clock);
                self.shares.entry(dump).or_default().add(newest, 1);
            }
            self.texts.push(text);
        }
    }

    fn keep_current_texts(&mut self, folders: &Folders, spans: &Spans) {
        let texts = std::mem::take(&mut self.texts);
        let replaced =
            Vec::from_iter(texts.iter().map(|text| text.is_replaced(&texts, folders, spans)));
        for (text, is_replaced) in texts.into_iter().zip(replaced) {
            if !is_replaced {
                self.collected.texts[text.need].folded.push(text.folded);
            }
        }
    }

    /// The latest time that a dump or archive states, or else the newest time in what was used.
    fn choose_time(&mut self, spans: &Spans, folders: &Folders, wall_clock: Timestamp) {
        let collected = &mut self.collected;
        let texts = collected.texts.iter().flat_map(|texts| &texts.folded);
        let lines = texts.filter_map(|text| text.fold.newest_time());
        let newest = self.newest_object.max(lines.filter(|time| *time <= wall_clock).max());

        let captured = spans.captured(newest).map(|time| (time, Clock::Capture));
        let stated = captured.into_iter().chain(collected.time).max_by_key(|(time, _)| *time);
        collected.time = stated.or(newest.map(|time| (time, Clock::NewestInFiles)));
        let mut in_use = BTreeSet::from_iter(spans.leader());
        self.found.iter().for_each(|found| found.add_dumps_to(&mut in_use));
        let started = in_use.into_iter().filter_map(|dump| folders.started(dump)).min();
        collected.collected_from = collected.collected_from.or(started);
    }

    /// Names the first file outside any dump that could not be used.
    fn unused_note(&self, folders: &Folders) -> String {
        let unused: Vec<_> =
            self.unused.iter().filter(|(name, _)| !folders.is_in_dump(name)).collect();
        match unused[..] {
            [] => String::new(),
            [(name, cause)] => format!("; {name} was not used: {cause}"),
            [(name, cause), ..] => {
                let files = text::count(unused.len(), "file");
                format!("; {files} were not used, such as {name}: {cause}")
            }
        }
    }
}

/// A must-gather makes no folder for a kind without objects. For two kinds, it shows that it looked.
fn take_no_folder_as_none(found: &mut Found, folders: &Folders) {
    if *found.query.kind == kind::MACHINE && folders.gathered_machines() {
        found.is_whole = true;
    }
    if *found.query.kind == kind::CSR {
        folders.gathered_csrs().for_each(|dump| found.listed(Some(dump), Scope::All));
    }
}

/// An entry for each of the first causes, and one that counts the rest.
fn named(mut causes: Vec<String>) -> impl Iterator<Item = Unusable> {
    if causes.len() > DAMAGED_NAMED {
        let more = causes.split_off(DAMAGED_NAMED).len();
        causes.push(format!("{more} more files or objects are damaged"));
    }
    causes.into_iter().map(Unusable::needed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dump::objects::{ObjectFile, Rules};
    use crate::parse::cross_check::POOL;
    use crate::{Answer, Query};

    /// Only this one is named by the user.
    const EMPTY: &str = r#"{"items":[],"kind":"List"}"#;
    const NODE: &str = r#"{"apiVersion":"v1","kind":"Node","metadata":{"name":"a"}}"#;

    /// What two plugins get from these files: the first asks for Nodes, and the second for Pods.
    fn read(files: &[(Role, &str)]) -> [Collected; 2] {
        let needs = [&kind::NODE, &kind::POD].map(|kind| {
            let mut needs = Needs::default();
            needs.add(&crate::Objects::<serde_json::Value>::of(Query::list(kind).main()));
            needs
        });
        let all: Vec<_> = needs.iter().flat_map(|needs| needs.objects.clone()).collect();
        let rules =
            Rules { needs: &all, keep_json: false, wall_clock: Timestamp::MAX, pool: &POOL };
        let (mut answers, inputs) =
            ([0, 1].map(|at| Answers::new(&needs[at], at)), Inputs::default());
        for (role, text) in files {
            let file = InputFile::new(0, "list.json".to_owned(), *text == EMPTY);
            let file = InputFile { role: role.clone(), needs: [0].into(), ..file };
            let mut contents = ObjectFile::loose(rules).read_bytes(text.as_bytes());
            for answers in &mut answers {
                answers.add_objects(&file, &mut contents, &inputs.folders);
            }
        }
        answers.map(|answers| answers.finish(&inputs, Timestamp::MAX))
    }

    #[test]
    fn only_a_whole_list_is_complete_and_damage_stays_with_its_plugin() {
        let list = format!(r#"{{"apiVersion":"v1","items":[{NODE}],"kind":"List"}}"#);
        let (cut, empty) = (&list[..list.len() - 9], EMPTY);
        let dump = Role::Dump { is_list: false, is_spare: false };
        let some = Role::Insights { caveat: Some("only some") };
        let backup = Role::backup("a");
        // The files; then the answer, its items, and whether the run fails.
        let cases = [
            (vec![], ("missing", 0, false)),
            (vec![(Role::Loose, &*list)], ("complete", 1, false)),
            (vec![(Role::Loose, NODE)], ("partial", 1, false)),
            (vec![(Role::Loose, NODE), (Role::Loose, &*list)], ("complete", 1, false)),
            (vec![(Role::Loose, empty)], ("complete", 0, false)),
            (vec![(Role::Loose, r#"{"kind":"List","items":[]}"#)], ("missing", 0, false)),
            (vec![(Role::Loose, empty), (Role::Loose, NODE)], ("partial", 1, false)),
            (vec![(dump.clone(), NODE)], ("complete", 1, false)),
            (vec![(backup.clone(), &*list)], ("partial", 1, false)),
            (vec![(backup, NODE), (Role::Loose, empty)], ("complete", 0, false)),
            (vec![(some, NODE)], ("partial", 1, false)),
            (vec![(Role::Loose, cut)], ("partial", 1, true)),
            (vec![(dump.clone(), NODE), (dump, "{")], ("partial", 1, true)),
            (vec![(Role::Loose, "{")], ("missing", 0, true)),
        ];
        for (row, (files, expected)) in cases.into_iter().enumerate() {
            let [nodes, pods] = read(&files);
            let extent = match nodes.objects[0] {
                Answer::Complete(_) => "complete",
                Answer::Partial(..) => "partial",
                Answer::Missing(_) => "missing",
            };
            let got = (extent, nodes.objects[0].known().len(), !nodes.failures.is_empty());
            assert_eq!(got, expected, "row {row}");
            assert!(pods.failures.is_empty() && pods.unusable.is_empty(), "row {row}");
        }
    }
}
