//! Adds up what the files held: each need's answer, the capture time, and what could not be used.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use jiff::Timestamp;

use super::coverage::Coverage;
use super::folders::Folders;
use super::objects::Contents;
use super::save::{Manifest, Outcome};
use super::source::{ListName, Role, Source};
use crate::evidence::collected::{Collected, Texts};
use crate::kind;
use crate::{Check, Clock, Error, Missing, Needs, Skipped, text};

/// A damaged dump can have thousands of bad files. This many are named.
const DAMAGED_NAMED: usize = 20;

pub(super) struct Tally<'a> {
    needs: &'a Needs,
    wall_clock: Timestamp,
    pub inputs: Vec<String>,
    pub texts: Vec<Texts>,
    /// Ends the run once the current input has been walked.
    pub refusal: Option<Error>,
    coverage: Vec<Coverage>,
    pub folders: Folders,
    lists_read: BTreeSet<ListName>,
    cluster_ids: BTreeMap<String, String>,
    empty_list: Option<String>,
    unused: Vec<(String, String)>,
    damaged: Vec<String>,
    newest_object: Option<Timestamp>,
    collected: Collected,
}

impl<'a> Tally<'a> {
    pub fn new(needs: &'a Needs, wall_clock: Timestamp) -> Self {
        Self {
            needs,
            wall_clock,
            inputs: Vec::new(),
            texts: needs.texts.iter().map(|_| Texts::default()).collect(),
            refusal: None,
            coverage: needs.objects.iter().map(|_| Coverage::default()).collect(),
            folders: Folders::default(),
            lists_read: BTreeSet::new(),
            cluster_ids: BTreeMap::new(),
            empty_list: None,
            unused: Vec::new(),
            damaged: Vec::new(),
            newest_object: None,
            collected: Collected::default(),
        }
    }

    /// A file that nothing could read is an error only if the user named it.
    pub fn unused(&mut self, source: &Source, cause: String) {
        if source.is_explicit {
            self.refusal = Some(Error::file(&source.name, cause));
        } else if self.unused.len() < 1000 {
            self.unused.push((source.name.clone(), cause));
        }
    }

    pub fn text_failed(&mut self, need: usize, source: &Source, error: &io::Error) {
        if source.is_explicit {
            self.refusal = Some(Error::file(&source.name, error));
        }
        self.texts[need].failures.push(Missing::Unreadable(format!("{}: {error}", source.name)));
        self.damaged.push(format!("{}: {error}", source.name));
    }

    pub fn truncated(&mut self, input: &str, error: &io::Error) {
        let cause = format!("{input}: the archive is truncated or damaged ({error})");
        self.coverage.iter_mut().for_each(|coverage| coverage.damaged(&cause));
        self.collected.failures.push(cause);
    }

    pub fn manifest(&mut self, input: &str, manifest: &Manifest) {
        let collected = &mut self.collected;
        if collected.time.is_none_or(|(time, _)| time < manifest.as_of) {
            collected.time = Some((manifest.as_of, manifest.clock));
            collected.collected_from = manifest.collected_from;
        }
        collected.skipped.extend(manifest.skipped.iter().cloned());
        collected.notes.extend(manifest.notes.iter().cloned());
        collected.failures.extend(manifest.failures.iter().cloned());
        self.cluster_ids.extend(manifest.cluster_id.clone().map(|id| (id, input.to_owned())));
        for saved in &manifest.objects {
            for (need, coverage) in self.needs.objects.iter().zip(&mut self.coverage) {
                if let (true, Outcome::Missing(missing)) =
                    (saved.covers(&need.query), &saved.outcome)
                {
                    coverage.recorded = Some(missing.clone());
                }
            }
        }
        for (need, texts) in self.needs.texts.iter().zip(&mut self.texts) {
            let saved = manifest.texts.iter().filter(|saved| saved.kind == need.kind.name);
            texts.failures.extend(saved.flat_map(|saved| saved.failures.iter().cloned()));
        }
    }

    pub fn has_list_for(&self, source: &Source) -> bool {
        self.lists_read.contains(&source.list())
    }

    pub fn add(&mut self, source: &Source, mut contents: Contents) -> Result<(), Error> {
        let is_placed = !matches!(source.role, Role::Loose);
        if !contents.has_objects
            && contents.entries.is_empty()
            && (source.is_explicit || matches!(source.role, Role::Dump { .. }))
        {
            contents.damage.get_or_insert_with(|| "it holds no Kubernetes objects".to_owned());
        }
        if let Some(damage) = &contents.damage {
            if source.is_explicit {
                return Err(Error::file(&source.name, damage));
            }
            let cause = format!("{}: {damage}", source.name);
            source.needs.union(&contents.sampled).for_each(|&at| self.coverage[at].damaged(&cause));
            self.damaged.push(cause);
        }
        for (at, cause) in contents.malformed {
            let cause = format!("{}: {cause}", source.name);
            self.coverage[at].damaged(&cause);
            self.damaged.push(cause);
        }
        if contents.damage.is_none() {
            match is_placed {
                true => self.cover_by_place(source),
                false => contents.listed.iter().for_each(|&at| self.coverage[at].is_whole = true),
            }
        }
        for (at, entry) in contents.entries {
            let (query, coverage) = (&self.needs.objects[at].query, &mut self.coverage[at]);
            if matches!(source.role, Role::Saved(_)) && !source.needs.contains(&at) {
                continue;
            }
            if query.name.is_some()
                && !matches!(source.role, Role::Insights { caveat: Some(_) } | Role::Saved(_))
            {
                coverage.is_whole = true;
            } else if !is_placed && coverage.caveat.is_none() {
                coverage.doubt(format!("the input has single {query}, not their whole list"));
            }
            coverage.entries.push(entry);
        }
        if contents.has_empty_list && !is_placed {
            self.empty_list.get_or_insert_with(|| source.name.clone());
        }
        for id in contents.cluster_ids {
            self.cluster_ids
                .entry(id)
                .or_insert_with(|| source.root.clone().unwrap_or(source.name.clone()));
        }
        self.newest_object = self.newest_object.max(contents.newest);
        Ok(())
    }

    fn cover_by_place(&mut self, source: &Source) {
        let is_selection = source.root.as_ref().is_some_and(|root| self.folders.is_selection(root));
        let caveat = match &source.role {
            Role::Dump { is_list: true, .. } => {
                self.lists_read.insert(source.list());
                None
            }
            Role::Dump { .. } if is_selection => {
                Some("`oc adm inspect` gathers only the objects that it is asked for")
            }
            Role::Insights { caveat } => *caveat,
            Role::Saved(Outcome::Partial(reason)) => Some(reason.as_str()),
            _ => None,
        };
        for &at in &source.needs {
            match caveat {
                Some(caveat) => self.coverage[at].doubt(caveat),
                None => self.coverage[at].is_whole = true,
            }
        }
    }

    /// An empty `kind: List` stands for the main kind, unless the input has some of that kind.
    fn apply_empty_list(&mut self) {
        let mut main = self
            .needs
            .objects
            .iter()
            .zip(&mut self.coverage)
            .filter(|(need, _)| need.query.is_main)
            .peekable();
        let Some(name) = &self.empty_list else { return };
        let Some((need, first)) = main.next() else { return };
        let is_absent = |coverage: &Coverage| {
            coverage.entries.is_empty() && !coverage.is_whole && coverage.damage.is_none()
        };
        if is_absent(first) && main.all(|(_, coverage)| is_absent(coverage)) {
            first.is_whole = true;
            let (file, plural) = (name.rsplit('/').next().unwrap_or(name), need.query.kind.plural);
            self.collected.notes.push(format!("{file} is an empty List, taken as no {plural}; a failed `kubectl get` prints the same"));
        }
    }

    fn apply_absent_machines(&mut self) {
        if self.folders.gathered_machines() {
            let machines = self
                .needs
                .objects
                .iter()
                .zip(&mut self.coverage)
                .filter(|(need, _)| *need.query.kind == kind::MACHINE);
            machines.for_each(|(_, coverage)| coverage.is_whole = true);
        }
    }

    fn settle_time(&mut self) {
        let folded = self.texts.iter().flat_map(|texts| &texts.folded);
        let newest_line = folded
            .filter_map(|folded| folded.fold.newest_time())
            .filter(|time| *time <= self.wall_clock)
            .max();
        let newest = self.newest_object.max(newest_line).map(|time| (time, Clock::NewestInFiles));

        let captured = self.folders.captured(newest.map(|(time, _)| time));
        let collected = &mut self.collected;
        let stated = captured.map(|time| (time, Clock::Capture)).into_iter().chain(collected.time);
        collected.time = stated.max_by_key(|(time, _)| *time).or(newest);
        collected.collected_from = collected.collected_from.or(self.folders.started());
    }

    /// Names the first file outside any dump that nothing could read.
    fn unused_note(&self) -> String {
        let unused: Vec<_> =
            self.unused.iter().filter(|(name, _)| !self.folders.is_in_dump(name)).collect();
        match unused[..] {
            [] => String::new(),
            [(name, cause)] => format!("; {name} was not used: {cause}"),
            [(name, cause), ..] => format!(
                "; {} were not used, such as {name}: {cause}",
                text::count(unused.len(), "file")
            ),
        }
    }

    pub fn finish(mut self) -> Result<Collected, Error> {
        if let [(id, name), (other_id, other_name), ..] =
            self.cluster_ids.iter().collect::<Vec<_>>()[..]
        {
            return Err(Error::Failed(format!(
                "the inputs are from different clusters: {name} is from {id}, and {other_name} from {other_id}"
            )));
        }
        self.apply_empty_list();
        self.apply_absent_machines();
        self.settle_time();
        let unused = self.unused_note();

        let mut collected = self.collected;
        for (need, coverage) in self.needs.objects.iter().zip(self.coverage) {
            let is_main = need.query.is_main;
            if let Some(damage) =
                coverage.damage.as_ref().filter(|_| is_main && coverage.is_damaged(&need.query))
                && !collected.failures.contains(damage)
            {
                collected.failures.push(damage.clone());
            }
            collected
                .objects
                .push(coverage.answer(&need.query, if is_main { &unused } else { "" }));
        }
        if self.damaged.len() > DAMAGED_NAMED {
            let more = self.damaged.split_off(DAMAGED_NAMED).len();
            self.damaged.push(format!("{more} more files or objects are damaged"));
        }
        collected
            .skipped
            .extend(self.damaged.iter().map(|cause| Skipped::new(&Check::INPUT, cause)));
        Ok(Collected {
            source: self.inputs.join(", "),
            texts: self.texts,
            cluster_id: self.cluster_ids.into_keys().next(),
            ..collected
        })
    }
}
