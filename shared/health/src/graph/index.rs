//! The objects, and the ways from one to another. Each lookup notes what it wants.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::kinds::{
    AddOn, ApiService, Claim, EndpointSlice, Endpoints, Event, HostedCluster, Namespace,
    NodeTaints, Operator, Pod, Route, Service, Webhook, WebhookConfiguration, Workload,
};
use super::messages::LogTail;
use super::reference::{Kind, Ref};
use super::want::{List, LogId, Want, Wanted};
use crate::moment::Moment;
use crate::node::Down;
use crate::node::journal::{self, JournalFile, NodeJournal, Sign};
use crate::object::{ClusterVersion, Node};

/// What a graph is made from. Any list may be a part of the whole, or empty.
#[derive(Default)]
pub struct Objects<'a> {
    pub nodes: Vec<&'a Node>,
    pub taints: Vec<&'a NodeTaints>,
    pub namespaces: Vec<&'a Namespace>,
    pub version: Option<&'a ClusterVersion>,
    pub operators: Vec<&'a Operator>,
    pub add_ons: Vec<&'a AddOn>,
    pub hosted_clusters: Vec<&'a HostedCluster>,
    pub validating: Vec<&'a WebhookConfiguration>,
    pub mutating: Vec<&'a WebhookConfiguration>,
    pub api_services: Vec<&'a ApiService>,
    pub routes: Vec<&'a Route>,
    pub services: Vec<&'a Service>,
    pub slices: Vec<&'a EndpointSlice>,
    pub endpoints: Vec<&'a Endpoints>,
    pub workloads: Vec<(Kind, &'a Workload)>,
    pub pods: Vec<&'a Pod>,
    pub claims: Vec<&'a Claim>,
    pub events: Vec<&'a Event>,
    pub logs: Vec<Log<'a>>,
    pub journals: Vec<JournalFile<'a>>,
    /// The lists that are whole, for the namespaces that the source has.
    pub whole: BTreeSet<List>,
    /// The source has every namespace. A dump may have only some.
    pub has_every_namespace: bool,
    /// When collecting a dump began.
    pub collected_from: Option<Timestamp>,
}

#[derive(Clone)]
pub struct Log<'a> {
    pub id: LogId,
    pub tail: &'a LogTail,
}

pub struct Graph<'a> {
    pub now: Moment,
    /// The earliest that an object may have been read. A must-gather can take half an hour.
    pub read_from: Moment,
    objects: Objects<'a>,
    nodes: BTreeMap<&'a str, &'a Node>,
    workloads: BTreeMap<Ref, &'a Workload>,
    pods: BTreeMap<(&'a str, &'a str), &'a Pod>,
    /// By [`Self::owner_of`].
    owned: BTreeMap<Ref, Vec<&'a Pod>>,
    /// By namespace.
    owners: BTreeMap<String, BTreeSet<Ref>>,
    /// Newest first.
    events: BTreeMap<Ref, Vec<&'a Event>>,
    wanted: RefCell<Wanted>,
}

impl<'a> Graph<'a> {
    pub fn new(objects: Objects<'a>, now: Moment) -> Self {
        let mut graph = Self {
            now,
            read_from: Moment { at: objects.collected_from.unwrap_or(now.at).min(now.at), ..now },
            nodes: objects.nodes.iter().map(|node| (node.name(), *node)).collect(),
            workloads: BTreeMap::new(),
            pods: BTreeMap::new(),
            owned: BTreeMap::new(),
            owners: BTreeMap::new(),
            events: BTreeMap::new(),
            wanted: RefCell::default(),
            objects,
        };
        for (kind, workload) in &graph.objects.workloads {
            graph.workloads.insert(workload.metadata.to_ref(kind.clone()), workload);
        }
        for &pod in &graph.objects.pods {
            graph.pods.insert((&pod.metadata.namespace, &pod.metadata.name), pod);
            let owner = graph.owner_of(pod);
            graph.owned.entry(owner).or_default().push(pod);
        }
        let is_top = |workload: &Workload| {
            workload.metadata.owner().is_none_or(|owner| owner.kind != Kind::Deployment)
        };
        let workloads = graph.workloads.iter().filter(|(_, workload)| is_top(workload));
        for owner in workloads.map(|(name, _)| name).chain(graph.owned.keys()) {
            graph.owners.entry(owner.namespace.clone()).or_default().insert(owner.clone());
        }
        for event in &graph.objects.events {
            graph.events.entry(event.object()).or_default().push(event);
        }
        for events in graph.events.values_mut() {
            events.sort_by_key(|event| std::cmp::Reverse(event.last_seen()));
        }
        graph
    }

    pub fn want(&self, want: Want) {
        self.wanted.borrow_mut().lists.insert(want);
    }

    /// It is to be read only if it is still wanted when nothing else is.
    pub fn want_last(&self, want: Want) {
        self.wanted.borrow_mut().last_resorts.insert(want);
    }

    /// A rule has no step for it, but cannot call it well either. A cluster holds nothing back, so
    /// there it is only a moment between two reads.
    pub fn note_unjudged(&self, object: &Ref) {
        if !self.objects.has_every_namespace {
            self.wanted.borrow_mut().unjudged.insert(object.clone());
        }
    }

    pub fn wanted(&self) -> Wanted {
        self.wanted.borrow().clone()
    }

    pub fn is_whole(&self, list: &List) -> bool {
        self.objects.whole.contains(list)
    }

    /// Whether an object of this list and namespace that is not here does not exist.
    pub fn shows_absence(&self, list: &List, namespace: &str) -> bool {
        let has_others = match list {
            List::Services => {
                self.objects.services.iter().any(|own| own.metadata.namespace == namespace)
            }
            List::Pods => !self.pods_in(namespace).is_empty(),
            _ => false,
        };
        let is_gone = self.is_whole(&List::Namespaces)
            && self.objects.namespaces.iter().all(|own| own.metadata.name != namespace);
        self.is_whole(list) && (self.objects.has_every_namespace || has_others || is_gone)
    }

    /// The workload that a pod is a part of, or else the pod itself. The workload may not be here.
    pub fn owner_of(&self, pod: &Pod) -> Ref {
        let Some(owner) = pod.metadata.owner() else { return pod.to_ref() };
        match owner.kind {
            Kind::Node => {
                let suffix = format!("-{}", owner.name);
                let name = pod.metadata.name.strip_suffix(&suffix).unwrap_or(&pod.metadata.name);
                Ref::new(Kind::StaticPod, &owner.namespace, name)
            }
            Kind::ReplicaSet => self.deployment_of(&owner, pod).unwrap_or(owner),
            // Such an owner keeps no count of pods. An installer pod's is a ConfigMap.
            Kind::Pod | Kind::Claim | Kind::CronJob | Kind::AddOn => pod.to_ref(),
            _ if owner.kind.word() == "configmap" => pod.to_ref(),
            _ => owner,
        }
    }

    /// A Deployment names its ReplicaSets `NAME-HASH`, so they need not be read.
    fn deployment_of(&self, replica_set: &Ref, pod: &Pod) -> Option<Ref> {
        let (name, hash) = replica_set.name.rsplit_once('-')?;
        let deployment = Ref::new(Kind::Deployment, &replica_set.namespace, name);
        let has_hash = pod.metadata.labels.get("pod-template-hash").is_some_and(|own| own == hash);
        let is_bare = self.workloads.contains_key(replica_set);
        (has_hash || (!is_bare && self.workloads.contains_key(&deployment))).then_some(deployment)
    }

    /// Every workload and every pod without one, as far as they are here. It wants nothing.
    pub fn owners(&self) -> impl Iterator<Item = &Ref> {
        self.owners.values().flatten()
    }

    /// Those of one namespace.
    pub fn owners_in(&self, namespace: &str) -> Vec<&Ref> {
        for kind in [Kind::Deployment, Kind::DaemonSet, Kind::StatefulSet, Kind::Job] {
            self.want(Want::of(List::Workloads(kind), namespace));
        }
        self.owners.get(namespace).into_iter().flatten().collect()
    }

    pub fn workload(&self, name: &Ref) -> Option<&'a Workload> {
        let found = self.known_workload(name);
        if found.is_none() && Kind::WORKLOADS.contains(&name.kind) {
            self.want(Want::of(List::Workloads(name.kind.clone()), &name.namespace));
        }
        found
    }

    /// It wants nothing.
    pub fn known_workload(&self, name: &Ref) -> Option<&'a Workload> {
        self.workloads.get(name).copied()
    }

    /// It wants nothing.
    pub fn all_workloads(&self, kind: &Kind) -> Vec<&'a Workload> {
        let all = self.objects.workloads.iter();
        all.filter(|(own, _)| own == kind).map(|(_, workload)| *workload).collect()
    }

    /// The pods of an owner that are here. It wants nothing.
    pub fn pods_of(&self, owner: &Ref) -> &[&'a Pod] {
        self.owned.get(owner).map_or(&[], Vec::as_slice)
    }

    /// It wants nothing.
    pub fn pods_in(&self, namespace: &str) -> Vec<&'a Pod> {
        let pods: &BTreeMap<(&str, &str), &'a Pod> = &self.pods;
        let later = pods.range((namespace, "")..);
        later.take_while(|((own, _), _)| *own == namespace).map(|(_, pod)| *pod).collect()
    }

    /// It wants nothing.
    pub fn all_pods(&self) -> &[&'a Pod] {
        &self.objects.pods
    }

    /// It wants nothing: a pod is found through its owner or its labels.
    pub fn pod(&self, name: &Ref) -> Option<&'a Pod> {
        let pods: &BTreeMap<(&str, &str), &'a Pod> = &self.pods;
        pods.get(&(&*name.namespace, &*name.name)).copied()
    }

    pub fn node(&self, name: &str) -> Option<&'a Node> {
        self.want(Want::of(List::Nodes, ""));
        self.nodes.get(name).copied()
    }

    /// What the journal of a node that is down gives as the cause.
    pub fn journal_signs(&self, node: &str, down: &Down) -> Vec<Sign> {
        let files = &self.objects.journals;
        if files.is_empty() {
            return Vec::new();
        }
        let nodes = Vec::from_iter(self.nodes.keys().copied());
        let found = NodeJournal::find(files, node, &nodes, self.read_from.at);
        let signs = found.map_or(Vec::new(), |found| journal::signs(&found, down));
        self.wanted.borrow_mut().excerpts.extend(signs.iter().map(|sign| sign.said.excerpt()));
        signs
    }

    /// It wants nothing.
    pub fn known_node(&self, name: &str) -> Option<&'a Node> {
        self.nodes.get(name).copied()
    }

    pub fn nodes(&self) -> &[&'a Node] {
        self.want(Want::of(List::Nodes, ""));
        &self.objects.nodes
    }

    pub fn taints(&self) -> &[&'a NodeTaints] {
        self.want(Want::of(List::Nodes, ""));
        &self.objects.taints
    }

    /// Those that are here. It wants nothing.
    pub fn namespaces(&self) -> &[&'a Namespace] {
        &self.objects.namespaces
    }

    pub fn version(&self) -> Option<&'a ClusterVersion> {
        self.want(Want::of(List::Version, ""));
        self.objects.version
    }

    pub fn operators(&self) -> &[&'a Operator] {
        self.want(Want::of(List::Operators, ""));
        &self.objects.operators
    }

    pub fn operator(&self, name: &str) -> Option<&'a Operator> {
        self.operators().iter().copied().find(|own| own.metadata.name == name)
    }

    /// Without their copies. An empty namespace is all of them.
    pub fn add_ons(&self, namespace: &str) -> impl Iterator<Item = &'a AddOn> {
        self.want(Want::of(List::AddOns, namespace).labelled(format!("!{}", AddOn::COPY_LABEL)));
        let is_meant =
            move |own: &&AddOn| namespace.is_empty() || own.metadata.namespace == namespace;
        self.objects.add_ons.iter().copied().filter(|own| !own.is_copy()).filter(is_meant)
    }

    /// Those that are here. It wants nothing.
    pub fn hosted_clusters(&self) -> &[&'a HostedCluster] {
        &self.objects.hosted_clusters
    }

    pub fn hosted_cluster(&self, name: &Ref) -> Option<&'a HostedCluster> {
        self.hosted_clusters().iter().copied().find(|own| own.metadata.is(name))
    }

    /// Whether what is not here does not exist. A dump may lack whole namespaces.
    pub fn has_every_namespace(&self) -> bool {
        self.objects.has_every_namespace
    }

    /// Each with its configuration.
    pub fn webhooks(&self) -> Vec<(Ref, &'a Webhook)> {
        self.want(Want::of(List::Webhooks, ""));
        let mut webhooks = Vec::new();
        for (kind, configurations) in [
            ("validatingwebhookconfiguration", &self.objects.validating),
            ("mutatingwebhookconfiguration", &self.objects.mutating),
        ] {
            for configuration in configurations {
                let name = Ref::global(Kind::Named(kind), &configuration.metadata.name);
                webhooks.extend(configuration.webhooks.iter().map(|own| (name.clone(), own)));
            }
        }
        webhooks
    }

    pub fn api_services(&self) -> &[&'a ApiService] {
        self.want(Want::of(List::ApiServices, ""));
        &self.objects.api_services
    }

    /// Those that are here. It wants nothing.
    pub fn routes(&self) -> &[&'a Route] {
        &self.objects.routes
    }

    /// Those that are here. It wants nothing.
    pub fn services(&self) -> &[&'a Service] {
        &self.objects.services
    }

    pub fn service(&self, name: &Ref) -> Option<&'a Service> {
        self.want(Want::of(List::Services, &name.namespace));
        self.objects.services.iter().copied().find(|own| own.metadata.is(name))
    }

    /// `None` if nothing here lists its endpoints.
    pub fn has_ready_endpoint(&self, service: &Ref) -> Option<bool> {
        let labels = format!("{}={}", EndpointSlice::SERVICE_LABEL, service.name);
        self.want(Want::of(List::EndpointSlices, &service.namespace).labelled(labels));
        let slices = self.objects.slices.iter().filter(|slice| slice.is_of(service));
        let old_style = self.objects.endpoints.iter().filter(|own| own.metadata.is(service));
        slices.map(|slice| slice.has_ready()).chain(old_style.map(|own| own.has_ready())).max()
    }

    /// Those that are here. It wants nothing.
    pub fn claims(&self) -> &[&'a Claim] {
        &self.objects.claims
    }

    pub fn claim(&self, name: &Ref) -> Option<&'a Claim> {
        self.want(Want::of(List::Claims, &name.namespace));
        self.objects.claims.iter().copied().find(|claim| claim.metadata.is(name))
    }

    /// Newest first. Events outlive their object, so those from before `created` are left out.
    pub fn events(&self, object: &Ref, created: Option<Timestamp>) -> Vec<&'a Event> {
        // A list of events costs the server as much with any selector, so few are asked for.
        let want = match object.kind {
            Kind::Node => Want::of(List::Events, "default").with_fields("involvedObject.kind=Node"),
            Kind::Claim => Want::of(List::Events, &object.namespace)
                .with_fields("involvedObject.kind=PersistentVolumeClaim"),
            _ => Want::of(List::Events, &object.namespace).with_fields("type=Warning"),
        };
        self.want(want);
        self.wanted.borrow_mut().events_of.insert(object.clone());
        let events = self.events.get(object).into_iter().flatten().copied();
        events.filter(|event| event.last_seen().is_none_or(|at| Some(at) >= created)).collect()
    }

    /// The events of a Deployment's ReplicaSets, which are named `NAME-HASH`. Newest first.
    pub fn events_of_replica_sets(
        &self,
        deployment: &Ref,
        since: Option<Timestamp>,
    ) -> Vec<&'a Event> {
        let namespace = &deployment.namespace;
        self.want(Want::of(List::Events, namespace).with_fields("type=Warning"));
        let first = Ref::new(Kind::ReplicaSet, namespace, &format!("{}-", deployment.name));
        let mut events = Vec::new();
        for (object, _) in self.events.range(&first..) {
            let is_beside = object.kind == first.kind && object.namespace == first.namespace;
            match object.name.strip_prefix(&first.name) {
                Some(hash) if is_beside && hash.contains('-') => {}
                Some(_) if is_beside => events.extend(self.events(object, since)),
                _ => break,
            }
        }
        events.sort_by_key(|event| std::cmp::Reverse(event.last_seen()));
        events
    }

    /// Whether the source has events at all.
    pub fn has_events(&self) -> bool {
        self.is_whole(&List::Events) || !self.events.is_empty()
    }

    pub fn log(&self, pod: &Pod, container: &str, previous: bool) -> Option<&'a LogTail> {
        let (namespace, name) = (&pod.metadata.namespace, &pod.metadata.name);
        let id = pod.log_id(container, previous);
        // Some tools name a log after the pod alone, or after the container alone.
        let is_unique = pod.containers().count() == 1;
        let is_meant = |log: &&Log| {
            let LogId { pod, container: own, .. } = &log.id;
            let has_one_name = pod == own && is_unique && (pod == name || own == container);
            log.id == id
                || (has_one_name && (&log.id.namespace, log.id.previous) == (namespace, previous))
        };
        let found = self.objects.logs.iter().filter(is_meant).max_by_key(|log| log.tail.ends_at());
        self.wanted.borrow_mut().logs.insert(found.map_or(&id, |log| &log.id).clone());
        found.map(|log| log.tail)
    }

    /// The logs whose names pass, for a source that has no pods.
    pub fn logs_where(&self, is_wanted: impl Fn(&LogId) -> bool) -> Vec<&Log<'a>> {
        let logs = Vec::from_iter(self.objects.logs.iter().filter(|log| is_wanted(&log.id)));
        self.wanted.borrow_mut().logs.extend(logs.iter().map(|log| log.id.clone()));
        logs
    }
}
