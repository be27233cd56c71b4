//! Walks the graph, reads what the walk wanted, and walks again, until it wants nothing new.

use std::collections::{BTreeMap, BTreeSet};

use triage_client::{Answer, Clock, Error, Gathered, Needs, Origin, PodLog, Selection, SourceKind};
use triage_health::Moment;
use triage_health::graph::{Graph, Kind, List, Log, LogId, Objects, Want, Wanted};
use triage_health::node::journal::JournalFile;
use triage_plugin::{CheckList, Source};

use crate::args::{Place, Scope};
use crate::checks::CHECKS;
use crate::evidence::log_id;
use crate::model::{Problem, Traced};
use crate::needs::{self, *};

/// With more wants than this in one namespace, its whole list is cheaper.
const MOST_PARTS: usize = 20;
/// Each round follows one link. This ends the reading of a cluster that keeps changing.
const MOST_ROUNDS: usize = 60;
const LOG_LINES: u32 = 500;

#[derive(Default)]
pub struct Gather {
    pub scope: Scope,
}

impl triage_plugin::Gather for Gather {
    type Evidence = Traced;

    fn checks(&self) -> Option<&'static dyn CheckList> {
        Some(&CHECKS)
    }

    fn needs(&self, needs: &mut Needs) {
        needs.add_all(&[&SAVED_WITH, &JOURNALS]);
        DETAILS.iter().for_each(|need| needs.defer(*need));
        if !self.scope.has_platform() {
            SUMMARIES.iter().for_each(|need| needs.defer(*need));
        }
        if self.scope == Scope::Platform {
            needs.leave_out(&REPLICA_SETS);
            needs.leave_out(&CONTROLLERS);
        }
        if !matches!(&self.scope, Scope::Objects(all, _) if all.iter().any(|own| own.kind == Kind::Route))
        {
            needs.leave_out(&ROUTES);
        }
    }

    async fn take(&self, gathered: &mut Gathered, source: &Source) -> Result<Traced, Error> {
        let asks_context = matches!(self.scope, Scope::Objects(_, Place::Context));
        let namespace = if asks_context { source.context_namespace() } else { None };
        let (at, clock) = gathered.as_of(source.now());
        let now = Moment { at, is_lower_bound: clock == Clock::NewestInFiles };
        let collected_from = if clock == Clock::Flag { None } else { gathered.collected_from() };
        let walk = |gathered: &Gathered| {
            let graph = Graph::new(Objects { collected_from, ..objects(gathered) }, now);
            (Traced::new(&graph, &self.scope, namespace.as_deref()), graph.wanted())
        };
        let (mut traced, mut wanted) = walk(gathered);
        let mut asked = Wanted::default();
        for _ in 0..MOST_ROUNDS {
            if gathered.cluster().is_none() || !read_more(gathered, &wanted, &mut asked).await {
                break;
            }
            (traced, wanted) = walk(gathered);
        }
        keep_what_was_used(gathered, &wanted, &traced);
        keep_excerpts(gathered, &wanted);
        traced.lacks.saved_with = self.note_arguments(gathered);
        gathered.claim_all();
        Ok(traced)
    }
}

impl Gather {
    /// Gives `--save` the arguments. If the input is an archive that was saved with others, this
    /// keeps and returns those.
    fn note_arguments(&self, gathered: &mut Gathered) -> Option<String> {
        let saved = gathered.peek_texts(&SAVED_WITH).into_iter();
        let saved = Vec::from_iter(saved.map(|(_, text)| text.0.trim().to_owned()));
        if saved.is_empty() {
            gathered.supply(&SAVED_WITH, Origin::named("arguments"), Ok(&self.scope.arguments()));
        }
        gathered.texts(&SAVED_WITH);
        gathered.texts(&LOGS);
        if saved.iter().any(|arguments| self.scope.is_covered_by(arguments)) {
            None
        } else {
            saved.into_iter().next()
        }
    }
}

/// All that has been read so far.
fn objects(gathered: &Gathered) -> Objects<'_> {
    fn take<'a, T>(whole: &mut BTreeSet<List>, list: List, answer: Answer<&'a T>) -> Vec<&'a T> {
        whole.extend(answer.all().map(|_| list));
        answer.into_known()
    }
    let mut whole = BTreeSet::new();
    let mut workloads = Vec::new();
    for (kind, need) in &WORKLOADS {
        workloads
            .extend(gathered.peek(need).into_known().into_iter().map(|own| (kind.clone(), own)));
    }
    let logs = gathered.peek_texts(&LOGS).into_iter();
    let journals = gathered.peek_texts(&JOURNALS).into_iter();
    Objects {
        nodes: gathered.peek(&NODES).into_known(),
        taints: gathered.peek(&TAINTS).into_known(),
        version: gathered.peek(&VERSION).into_known().pop(),
        operators: gathered.peek(&OPERATORS).into_known(),
        validating: gathered.peek(&VALIDATING).into_known(),
        mutating: gathered.peek(&MUTATING).into_known(),
        api_services: gathered.peek(&API_SERVICES).into_known(),
        add_ons: gathered.peek(&ADD_ONS).into_known(),
        hosted_clusters: gathered.peek(&HOSTED_CLUSTERS).into_known(),
        routes: gathered.peek(&ROUTES).into_known(),
        endpoints: gathered.peek(&ENDPOINTS).into_known(),
        claims: gathered.peek(&CLAIMS).into_known(),
        namespaces: take(&mut whole, List::Namespaces, gathered.peek(&NAMESPACES)),
        services: take(&mut whole, List::Services, gathered.peek(&SERVICES)),
        slices: take(&mut whole, List::EndpointSlices, gathered.peek(&SLICES)),
        pods: take(&mut whole, List::Pods, gathered.peek(&PODS)),
        events: take(&mut whole, List::Events, gathered.peek(&EVENTS)),
        logs: logs
            .filter_map(|(origin, tail)| Some(Log { id: log_id(origin)?, tail: &tail.0 }))
            .collect(),
        journals: journals
            .map(|(origin, own)| JournalFile { path: &origin.name, journal: &own.0 })
            .collect(),
        has_every_namespace: gathered.source_kind() == SourceKind::Cluster,
        collected_from: None,
        workloads,
        whole,
    }
}

/// Reads the first list that is wanted, as its answer may make the other wants needless. Logs come
/// last. It tells whether anything was left to read.
async fn read_more(gathered: &mut Gathered, wanted: &Wanted, asked: &mut Wanted) -> bool {
    let is_open = |want: &&Want| {
        !asked.has(want) && needs::of_list(&want.list).iter().any(|need| gathered.is_deferred(need))
    };
    let mut open = Vec::from_iter(wanted.lists.iter().filter(is_open));
    if open.is_empty() {
        open.extend(wanted.last_resorts.iter().filter(is_open));
    }
    if let Some(list) = open.first().map(|want| want.list.clone()) {
        open.retain(|want| want.list == list);
        let wants = fewest(&open);
        let selection = |want: &Want| Selection {
            namespace: want.namespace.clone(),
            labels: want.labels.clone(),
            fields: want.fields.clone(),
        };
        let selections = Vec::from_iter(wants.iter().map(selection));
        for need in needs::of_list(&list) {
            gathered.select(&need, &selections).await;
        }
        asked.lists.extend(wants);
        return true;
    }
    let logs = Vec::from_iter(wanted.logs.difference(&asked.logs).cloned());
    asked.logs.extend(logs.iter().cloned());
    let to_read = |LogId { namespace, pod, container, previous }| PodLog {
        namespace,
        pod,
        container,
        previous,
    };
    let logs = Vec::from_iter(logs.into_iter().map(to_read));
    let has_logs = !logs.is_empty();
    gathered.read_pod_logs(&LOGS, logs, LOG_LINES).await;
    has_logs
}

/// The same objects in fewer requests. The wants are of one list.
fn fewest(wants: &[&Want]) -> Vec<Want> {
    let all = Wanted { lists: wants.iter().copied().cloned().collect(), ..Wanted::default() };
    let mut by_namespace: BTreeMap<&str, Vec<Want>> = BTreeMap::new();
    for want in wants.iter().filter(|want| !all.has_wider(want)) {
        let namespace = want.namespace.as_deref().unwrap_or_default();
        by_namespace.entry(namespace).or_default().push((*want).clone());
    }
    let mut fewest = Vec::new();
    for (namespace, parts) in by_namespace {
        if parts.len() > MOST_PARTS {
            fewest.push(Want::of(parts[0].list.clone(), namespace));
        } else {
            fewest.extend(parts);
        }
    }
    fewest
}

/// A dump gives every object and log. `--save` is to keep only those that a cluster would have
/// been asked for, and the pods of the namespaces that a walk was in.
fn keep_what_was_used(gathered: &mut Gathered, wanted: &Wanted, traced: &Traced) {
    let is_read = |list: List, namespace: &str| wanted.has_any_of(&list, namespace);
    let links = traced.problems.iter().flat_map(Problem::links).map(|link| &link.object);
    let visited = BTreeSet::from_iter(traced.heads.iter().chain(links).map(|own| &own.namespace));
    gathered.retain(&PODS, |pod| {
        visited.contains(&pod.metadata.namespace) || is_read(List::Pods, &pod.metadata.namespace)
    });
    gathered.retain(&SERVICES, |own| is_read(List::Services, &own.metadata.namespace));
    gathered.retain(&SLICES, |own| is_read(List::EndpointSlices, &own.metadata.namespace));
    gathered.retain(&ENDPOINTS, |own| is_read(List::EndpointSlices, &own.metadata.namespace));
    gathered.retain(&CLAIMS, |own| is_read(List::Claims, &own.metadata.namespace));
    gathered
        .retain(&ADD_ONS, |own| !own.is_copy() && is_read(List::AddOns, &own.metadata.namespace));
    gathered.retain(&EVENTS, |event| wanted.events_of.contains(&event.object()));
    gathered
        .retain_texts(&LOGS, |origin| log_id(origin).is_some_and(|id| wanted.logs.contains(&id)));
}

/// In place of the journals, `--save` gets the lines that the report quotes.
fn keep_excerpts(gathered: &mut Gathered, wanted: &Wanted) {
    gathered.retain_texts(&JOURNALS, |_| false);
    if !wanted.excerpts.is_empty() {
        let lines = String::from_iter(wanted.excerpts.iter().map(String::as_str));
        gathered.supply(&JOURNALS, Origin::named("excerpt"), Ok(&lines));
    }
    gathered.texts(&JOURNALS);
}
