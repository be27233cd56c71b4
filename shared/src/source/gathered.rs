//! The answers that one plugin got from a source.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;

use crate::evidence::collected::{Collected, Entry};
use crate::evidence::text::Scanner;
use crate::live::Cluster;
use crate::saved::save::{Archive, Draft};
use crate::{
    Answer, Check, Clock, ClusterIdentity, Commands, Context, Fold, Gone, Missing, Needs,
    ObjectsKey, Origin, PodLog, Query, Skipped, Text, TextKey, kind, text,
};

/// The answers to one [`Needs`].
pub struct Gathered {
    needs: Needs,
    collected: Collected,
    cluster: Option<Cluster>,
    save: Option<(PathBuf, Draft)>,
    gaps: BTreeMap<String, Option<String>>,
    failed_reads: Vec<String>,
    /// The server has none of OpenShift's types.
    is_plain_kubernetes: bool,
    now: Option<Timestamp>,
    commands: Commands,
    pub(super) identity: ClusterIdentity,
}

impl Gathered {
    pub(crate) fn new(
        needs: Needs,
        mut collected: Collected,
        cluster: Option<Cluster>,
        save: Option<PathBuf>,
        now: Option<Timestamp>,
        commands: Commands,
    ) -> Self {
        let save = save.map(|path| {
            let mut archive = Draft::new(needs.plugin);
            for (need, answer) in needs.objects.iter().zip(&mut collected.objects) {
                archive.add_objects(need, answer);
            }
            (path, archive)
        });
        let is_plain_kubernetes =
            needs.objects.iter().zip(&collected.objects).any(|(need, answer)| {
                *need.query.kind == kind::CLUSTER_VERSION
                    && matches!(answer.missing(), Some(Missing::NotServed(_)))
            });
        Self {
            is_plain_kubernetes,
            needs,
            collected,
            cluster,
            save,
            gaps: BTreeMap::new(),
            failed_reads: Vec::new(),
            now,
            commands,
            identity: ClusterIdentity::default(),
        }
    }

    /// The cluster, if one was read and it answered: for a second, dependent stage.
    pub fn cluster(&self) -> Option<Cluster> {
        self.cluster.clone()
    }

    /// Takes an answer. If its read failed, an inspection fails.
    pub fn objects<T: 'static>(&mut self, key: ObjectsKey<T>) -> Answer<T> {
        let query = &self.needs.objects[key.0].query;
        self.gaps.insert(query.to_string(), self.collected.objects[key.0].gap());
        self.objects_without_gap(key)
    }

    /// For a query that is [`Query::only_in_files`], when other answers show that a cluster must
    /// be asked too.
    pub async fn ask_cluster<T>(&mut self, key: &ObjectsKey<T>) {
        let Some(cluster) = &self.cluster else { return };
        let mut need = self.needs.objects[key.0].clone();
        need.query.is_only_in_files = false;
        let mut answer = cluster.answer(&[&need], self.save.is_some()).await.remove(0);
        if let Some((_, archive)) = &mut self.save {
            archive.add_objects(&need, &mut answer);
        }
        if let Answer::Partial(_, malformed) = &answer {
            self.note_failed_read(&Missing::Unreadable(malformed.clone()));
        }
        self.collected.objects[key.0] = answer;
    }

    /// Few accounts should read Secrets. And without OpenShift's control plane, its namespaces may
    /// not exist, so no role can be bound in them.
    fn may_be_forbidden(&self, query: &Query) -> bool {
        let is_in_openshift =
            query.namespace.as_ref().is_some_and(|namespace| namespace.starts_with("openshift-"));
        let lacks_control_plane = self.is_plain_kubernetes || self.identity.is_hosted;
        *query.kind == kind::SECRET || (is_in_openshift && lacks_control_plane)
    }

    /// Notes a read that the plugin made itself, and that failed.
    pub fn note_failed_read(&mut self, missing: &Missing) {
        let skipped = Skipped::new(&Check::INPUT, missing);
        if missing.is_failed_read() && !self.collected.skipped.contains(&skipped) {
            self.collected.skipped.push(skipped);
        }
    }

    /// For a query of every snapshot: the objects that a newer dump no longer has. Ask before
    /// [`Self::objects`] takes them.
    pub fn gone<T>(&self, key: &ObjectsKey<T>) -> Vec<Gone> {
        Entry::gone(self.collected.objects[key.0].known())
    }

    /// For an object that only the first reading asks for.
    pub(super) fn objects_without_gap<T: 'static>(&mut self, key: ObjectsKey<T>) -> Answer<T> {
        let answer = std::mem::take(&mut self.collected.objects[key.0]);
        let query = &self.needs.objects[key.0].query;
        match answer.failed_read() {
            Some(Missing::Forbidden(_)) if self.may_be_forbidden(query) => {}
            Some(missing) => self.failed_reads.push(missing.to_string()),
            None => {}
        }
        answer.map(Entry::into_value)
    }

    /// Whether the inputs, or the plugin so far, gave any text for this need.
    pub fn has_texts<F>(&self, key: &TextKey<F>) -> bool {
        !self.collected.texts[key.0].folded.is_empty()
    }

    /// Adds a text that the plugin fetched itself, or why it could not, so that `--save` keeps it.
    pub fn supply<F>(&mut self, key: &TextKey<F>, origin: Origin, text: Result<&str, Missing>) {
        let mut scanner = self.scanner(key, origin.clone());
        let outcome = text.and_then(|text| {
            let pushed = scanner.push(text.as_bytes());
            pushed.map_err(|limit| Missing::Unreadable(format!("{}: {limit}", origin.name)))
        });
        self.record(key, scanner, outcome);
    }

    /// Reads the last `tail` lines of these container logs from the cluster, concurrently.
    pub async fn read_pod_logs<F>(&mut self, key: &TextKey<F>, logs: Vec<PodLog>, tail: u32) {
        let Some(cluster) = self.cluster() else { return };
        let reads = logs.into_iter().map(|log| {
            let mut scanner = self.scanner(key, log.clone().into());
            let cluster = &cluster;
            async move {
                let outcome = cluster.scan_log(&log, tail, &mut scanner).await;
                (scanner, outcome)
            }
        });
        for (scanner, outcome) in futures::future::join_all(reads).await {
            self.record(key, scanner, outcome);
        }
    }

    fn scanner<F>(&self, key: &TextKey<F>, origin: Origin) -> Scanner {
        Scanner::new(&self.needs.texts[key.0], origin, self.save.is_some())
    }

    fn record<F>(&mut self, key: &TextKey<F>, scanner: Scanner, outcome: Result<(), Missing>) {
        let texts = &mut self.collected.texts[key.0];
        match outcome {
            Ok(()) => texts.folded.push(scanner.finish()),
            Err(missing) => texts.failures.push(missing),
        }
    }

    /// The texts, sorted by origin. The answer is complete when every one that was found was read.
    pub fn texts<F: Fold>(&mut self, key: TextKey<F>) -> Answer<Text<F>> {
        let kind = self.needs.texts[key.0].kind;
        let mut texts = std::mem::take(&mut self.collected.texts[key.0]);
        texts.folded.sort_by(|a, b| a.origin.cmp(&b.origin));
        if let Some((_, archive)) = &mut self.save {
            archive.add_texts(kind, &mut texts);
        }
        let failed = texts.failures.iter().filter(|missing| kind.weight.fails_on(missing));
        self.failed_reads.extend(failed.map(Missing::to_string));
        let found: Vec<Text<F>> = (texts.folded.into_iter())
            .map(|folded| {
                let fold: Box<dyn Any> = folded.fold;
                let content = *fold.downcast().expect("a fold has the type that its need starts");
                Text { origin: folded.origin, content }
            })
            .collect();
        let answer = match (found.is_empty(), texts.failures.into_iter().next()) {
            (false, None) => Answer::Complete(found),
            (false, Some(failure)) => Answer::Partial(found, failure.to_string()),
            (true, Some(failure)) => Answer::Missing(failure),
            (true, None) => {
                Answer::Missing(Missing::NotInInput(format!("no {} was given", kind.what)))
            }
        };
        self.gaps.insert(kind.name.to_owned(), answer.gap());
        answer
    }

    /// Where the source's own time comes from, if it has one.
    pub fn clock(&self) -> Option<Clock> {
        self.collected.time.map(|(_, clock)| clock)
    }

    /// Judges by this machine's clock, unless `--now` is given: for evidence read just now from
    /// certificate files or a direct connection.
    pub fn use_wall_clock(&mut self) {
        if !matches!(self.collected.time, Some((_, Clock::Server))) {
            self.collected.time = None;
        }
    }

    /// Names the source, when the plugin read its main evidence itself.
    pub fn set_source(&mut self, source: String) {
        self.collected.source = source;
    }

    /// Fixes the moment to judge at. Also gives what `--save` is to write, and where.
    pub(crate) fn close(self) -> (Context, Option<(PathBuf, Archive)>) {
        let Collected {
            source,
            time,
            collected_from,
            source_kind,
            cluster_id,
            context,
            skipped,
            notes,
            failures,
            ..
        } = self.collected;
        let (as_of, clock) = (self.now.map(|now| (now, Clock::Flag)))
            .or(time)
            .unwrap_or_else(|| (text::now(), Clock::Wall));
        let (commands, gaps, mut failed_reads) = (self.commands, self.gaps, self.failed_reads);
        let damaged = skipped.iter().filter(|skipped| !skipped.expected);
        failed_reads.extend(failures.iter().cloned());
        failed_reads.extend(damaged.map(|skipped| skipped.reason.clone()));
        let known = self.identity;
        let cluster = ClusterIdentity {
            id: known.id.or(cluster_id),
            context: known.context.or(context),
            ..known
        };
        let context = Context {
            source,
            cluster,
            as_of,
            clock,
            collected_from,
            source_kind,
            commands,
            skipped,
            notes,
            failures,
            gaps,
            failed_reads,
        };
        let archive = self.save.map(|(path, draft)| (path, draft.finish(&context)));
        (context, archive)
    }
}
