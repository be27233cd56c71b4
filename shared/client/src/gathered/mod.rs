//! The answers that one plugin got from a source.

mod second_stage;

use std::any::Any;

use futures::StreamExt;
use jiff::Timestamp;

use crate::cluster::Cluster;
use crate::dump::save::{Archive, Draft};
use crate::evidence::collected::{Collected, Entry};
use crate::evidence::text::Scanner;
use crate::evidence::{
    Answer, Clock, ClusterIdentity, Extents, Fold, Gone, Missing, Needs, Objects, Origin, PodLog,
    Provenance, Query, SourceKind, Text, Texts, Unusable,
};
use crate::kind;

/// In a second stage, so that a large outage does not flood the API server.
const REQUESTS_AT_ONCE: usize = 32;

/// The answers to one [`Needs`].
pub struct Gathered {
    needs: Needs,
    collected: Collected,
    cluster: Option<Cluster>,
    /// What `--save` is to write.
    draft: Option<Draft>,
    extents: Extents,
    failed_reads: Vec<String>,
    /// The server has none of OpenShift's types.
    is_plain_kubernetes: bool,
    /// Set it before any other answer is claimed: it decides which reads may be forbidden.
    pub identity: ClusterIdentity,
}

impl Gathered {
    pub(crate) fn new(
        needs: Needs,
        mut collected: Collected,
        cluster: Option<Cluster>,
        is_saved: bool,
    ) -> Self {
        let mut draft = is_saved.then(|| Draft::new(needs.plugin));
        if let Some(draft) = &mut draft {
            for (need, answer) in needs.objects.iter().zip(&mut collected.objects) {
                if !need.query.is_deferred {
                    draft.add_objects(need, answer);
                }
            }
        }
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
            draft,
            extents: Extents::default(),
            failed_reads: Vec::new(),
            identity: ClusterIdentity::default(),
        }
    }

    /// The cluster, if one was read and it answered: for a second, dependent stage.
    pub fn cluster(&self) -> Option<Cluster> {
        self.cluster.clone()
    }

    pub fn plugin(&self) -> &'static str {
        self.needs.plugin
    }

    fn position<T>(&self, need: &Objects<T>) -> Option<usize> {
        let id = need.id();
        self.needs.objects.iter().position(|declared| declared.id == id)
    }

    fn text_position<F: Fold>(&self, need: &Texts<F>) -> usize {
        let id = need.id();
        let position = self.needs.texts.iter().position(|declared| declared.id == id);
        position.expect("a kind of text is declared before it is used")
    }

    /// Claims an answer, once. If its read failed, an inspection fails.
    pub fn objects<T: 'static>(&mut self, need: &Objects<T>) -> Answer<T> {
        let at = self.position(need).expect("objects are declared before they are claimed");
        self.claim(at).map(Entry::into_value)
    }

    fn claim(&mut self, at: usize) -> Answer<Entry> {
        let mut answer = std::mem::take(&mut self.collected.objects[at]);
        let declared = &self.needs.objects[at];
        if let Some(draft) = &mut self.draft
            && declared.query.is_deferred
        {
            draft.add_objects(declared, &mut answer);
        }
        // Only a first reading asks for the identity, so a later one has not lost it.
        if !declared.query.is_identity {
            self.extents.0.insert(declared.id.clone(), answer.extent());
        }
        match answer.failed_read() {
            Some(Missing::Forbidden(_)) if self.may_be_forbidden(&declared.query) => {}
            Some(missing) => self.failed_reads.push(missing.to_string()),
            None => {}
        }
        answer
    }

    /// For a need that some commands leave out. Nothing is known of it then.
    pub fn objects_if_needed<T: 'static>(&mut self, need: &Objects<T>) -> Answer<T> {
        if self.position(need).is_none() {
            return Answer::default();
        }
        self.objects(need)
    }

    /// Whether its answer is yet to be claimed.
    pub fn has_unclaimed<T>(&self, need: &Objects<T>) -> bool {
        self.position(need).is_some() && !self.extents.0.contains_key(&need.id())
    }

    /// For a query that is [`Query::only_in_files`], when other answers show that a cluster must
    /// be asked too.
    pub async fn ask_cluster<T>(&mut self, need: &Objects<T>) {
        let (Some(cluster), Some(at)) = (&self.cluster, self.position(need)) else { return };
        let mut need = self.needs.objects[at].clone();
        need.query.is_only_in_files = false;
        let mut answer = cluster.answer(&[&need], self.draft.is_some()).await.remove(0);
        if let Some(draft) = &mut self.draft {
            draft.add_objects(&need, &mut answer);
        }
        if let Answer::Partial(_, malformed) = &answer {
            self.note_failed_read(&Missing::Unreadable(malformed.clone()));
        }
        self.collected.objects[at] = answer;
    }

    /// Few accounts should read Secrets. And without OpenShift's control plane, its namespaces may
    /// not exist, so no role can be bound in them.
    fn may_be_forbidden(&self, query: &Query) -> bool {
        let is_in_openshift =
            query.namespace.as_ref().is_some_and(|namespace| namespace.starts_with("openshift-"));
        let lacks_control_plane = self.is_plain_kubernetes || self.identity.is_hosted;
        *query.kind == kind::SECRET
            || (is_in_openshift && lacks_control_plane)
            || (query.is_identity && self.reads_only_parts())
    }

    /// A run on one namespace or object needs no right in the whole cluster, so it does without the
    /// cluster's name.
    fn reads_only_parts(&self) -> bool {
        let mut own = self.needs.objects.iter().filter(|need| !need.query.is_identity).peekable();
        own.peek().is_some() && own.all(|need| need.query.is_deferred)
    }

    /// Notes a read that the plugin made itself, and that failed.
    pub fn note_failed_read(&mut self, missing: &Missing) {
        let unusable = Unusable::needed(missing);
        if missing.is_failed_read() && !self.collected.unusable.contains(&unusable) {
            self.collected.unusable.push(unusable);
        }
    }

    /// For a query of every snapshot: the objects that a newer dump no longer has. Ask before
    /// [`Self::objects`] takes them.
    pub fn gone<T>(&self, need: &Objects<T>) -> Vec<Gone> {
        let at = self.position(need).expect("objects are declared before they are claimed");
        Entry::gone(self.collected.objects[at].known())
    }

    /// Whether the inputs, or the plugin so far, gave any text for this need.
    pub fn has_texts<F: Fold>(&self, need: &Texts<F>) -> bool {
        !self.collected.texts[self.text_position(need)].folded.is_empty()
    }

    /// Adds a text that the plugin fetched itself, or why it could not, so that `--save` keeps it.
    pub fn supply<F: Fold>(
        &mut self,
        need: &Texts<F>,
        origin: Origin,
        text: Result<&str, Missing>,
    ) {
        let mut scanner = self.scanner(need, origin.clone());
        let too_large = |limit| Missing::Unreadable(format!("{}: {limit}", origin.name));
        let outcome = text.and_then(|text| scanner.push(text.as_bytes()).map_err(too_large));
        self.record(need, scanner, outcome);
    }

    /// Reads the last `tail` lines of these container logs from the cluster, concurrently.
    pub async fn read_pod_logs<F: Fold>(&mut self, need: &Texts<F>, logs: Vec<PodLog>, tail: u32) {
        let Some(cluster) = self.cluster() else { return };
        let reads = logs.into_iter().map(|log| {
            let mut scanner = self.scanner(need, log.clone().into());
            let cluster = &cluster;
            async move {
                let outcome = cluster.scan_log(&log, tail, &mut scanner).await;
                (scanner, outcome)
            }
        });
        let reads = futures::stream::iter(Vec::from_iter(reads)).buffered(REQUESTS_AT_ONCE);
        for (scanner, outcome) in reads.collect::<Vec<_>>().await {
            self.record(need, scanner, outcome);
        }
    }

    fn scanner<F: Fold>(&self, need: &Texts<F>, origin: Origin) -> Scanner {
        Scanner::new(&self.needs.texts[self.text_position(need)], origin, self.draft.is_some())
    }

    fn record<F: Fold>(&mut self, need: &Texts<F>, scanner: Scanner, outcome: Result<(), Missing>) {
        let at = self.text_position(need);
        let texts = &mut self.collected.texts[at];
        match outcome {
            Ok(()) => texts.folded.push(scanner.finish()),
            Err(missing) => texts.failures.push(missing),
        }
    }

    /// The texts, sorted by origin. The answer is complete when every one that was found was read.
    pub fn texts<F: Fold>(&mut self, need: &Texts<F>) -> Answer<Text<F>> {
        let at = self.text_position(need);
        let kind = self.needs.texts[at].kind;
        let mut texts = std::mem::take(&mut self.collected.texts[at]);
        texts.folded.sort_by(|a, b| a.origin.cmp(&b.origin));
        if let Some(draft) = &mut self.draft {
            draft.add_texts(kind, &mut texts);
        }
        let failed = texts.failures.iter().filter(|missing| kind.weight.fails_on(missing));
        self.failed_reads.extend(failed.map(Missing::to_string));
        let mut found = Vec::new();
        for folded in texts.folded {
            let fold: Box<dyn Any> = folded.fold;
            let content = *fold.downcast().expect("a fold has the type that its need starts");
            found.push(Text { origin: folded.origin, content });
        }
        let answer = match texts.failures.into_iter().next() {
            Some(failure) if found.is_empty() => Answer::Missing(failure),
            Some(failure) => Answer::Partial(found, failure.to_string()),
            None if found.is_empty() => {
                Answer::Missing(Missing::NotInInput(format!("no {} was given", kind.what)))
            }
            None => Answer::Complete(found),
        };
        self.extents.0.insert(need.id(), answer.extent());
        answer
    }

    /// Where the source's own time comes from, if it has one.
    pub fn clock(&self) -> Option<Clock> {
        self.collected.time.map(|(_, clock)| clock)
    }

    /// The moment to judge at, which is `now` if that is given.
    pub fn as_of(&self, now: Option<Timestamp>) -> (Timestamp, Clock) {
        match (now, self.collected.time) {
            (Some(now), _) => (now, Clock::Flag),
            (None, Some(own_time)) => own_time,
            (None, None) => (wall_clock(), Clock::Wall),
        }
    }

    /// When collecting a dump began.
    pub fn collected_from(&self) -> Option<Timestamp> {
        self.collected.collected_from
    }

    pub fn source_kind(&self) -> SourceKind {
        self.collected.source_kind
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

    /// Fixes the moment to judge at, which is `now` if that is given. Also gives what `--save` is
    /// to write.
    pub fn close(self, now: Option<Timestamp>) -> (Provenance, Option<Archive>) {
        let (as_of, clock) = self.as_of(now);
        let Self { collected, identity, extents, mut failed_reads, draft, .. } = self;
        let damaged = collected.unusable.iter().filter(|file| !file.is_detail);
        failed_reads.extend(collected.failures.iter().cloned());
        failed_reads.extend(damaged.map(|file| file.reason.clone()));
        let provenance = Provenance {
            source: collected.source,
            cluster: ClusterIdentity {
                id: identity.id.or(collected.cluster_id),
                context: identity.context.or(collected.context),
                ..identity
            },
            as_of,
            clock,
            collected_from: collected.collected_from,
            source_kind: collected.source_kind,
            unusable: collected.unusable,
            notes: collected.notes,
            failures: collected.failures,
            extents,
            failed_reads,
        };
        let archive = draft.map(|draft| draft.finish(&provenance));
        (provenance, archive)
    }
}

/// This machine's time, to the second.
pub fn wall_clock() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_second(now.as_second()).unwrap_or(now)
}
