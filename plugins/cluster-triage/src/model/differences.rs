//! What differs between two reports beside their problems.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::overview::Distribution;
use super::snapshot::{Node, Snapshot};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Version,
    Update,
    Node,
    Revision,
}

/// A value that both reports know, and that differs.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Difference {
    pub topic: Topic,
    /// `cluster`, `node/NAME`, `OPERAND` for its latest revision, or `OPERAND/NODE`.
    pub object: String,
    /// Null if it did not exist.
    pub from: Option<String>,
    /// Null if it is gone.
    pub to: Option<String>,
}

/// The values that a report knows. `None` is known not to exist.
#[derive(Clone, Default)]
pub struct Values {
    known: BTreeMap<(Topic, String), Option<String>>,
    has_every_node: bool,
}

impl Values {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (overview, history) = (&snapshot.overview, &snapshot.reports.upgrade_history);
        let mut known = BTreeMap::new();
        let mut add = |topic, object: String, value: Option<String>| {
            known.extend(value.map(|value| ((topic, object), Some(value))));
        };
        add(
            Topic::Version,
            "cluster".into(),
            overview.version.clone().or(history.current_version.clone()),
        );
        for node in &history.nodes {
            add(Topic::Node, format!("node/{}", node.name), status(node));
        }
        for operand in &snapshot.reports.fallback.operands {
            add(
                Topic::Revision,
                operand.name.clone(),
                operand.latest_revision.map(|own| own.to_string()),
            );
            for pod in &operand.nodes {
                let revision = pod.running_revision.map(|own| own.to_string());
                add(Topic::Revision, format!("{}/{}", operand.name, pod.name), revision);
            }
        }
        if overview.distribution == Some(Distribution::OpenShift) && overview.version.is_some() {
            known.insert(
                (Topic::Update, "cluster".into()),
                overview.update.as_ref().map(|own| own.words()),
            );
        }
        Self { known, has_every_node: overview.has_every_node }
    }

    /// `None` if it is unknown.
    fn get(&self, key: &(Topic, String)) -> Option<Option<String>> {
        self.known
            .get(key)
            .cloned()
            .or((key.0 == Topic::Node && self.has_every_node).then_some(None))
    }

    pub fn since(&self, earlier: &Self) -> Vec<Difference> {
        let keys = BTreeSet::from_iter(self.known.keys().chain(earlier.known.keys()));
        let differ = |key: &(Topic, String)| {
            let (from, to) = (earlier.get(key)?, self.get(key)?);
            (from != to).then(|| Difference { topic: key.0, object: key.1.clone(), from, to })
        };
        keys.into_iter().filter_map(differ).collect()
    }

    /// Takes the later values, and keeps those that are unknown now.
    pub fn update(&mut self, later: Self) {
        self.known.retain(|key, _| later.get(key).is_none());
        self.has_every_node |= later.has_every_node;
        self.known.extend(later.known);
    }
}

/// As `kubectl get nodes` has it.
fn status(node: &Node) -> Option<String> {
    let is_cordoned = node.cordoned?;
    let ready =
        node.ready.map_or("Unknown", |is_ready| if is_ready { "Ready" } else { "NotReady" });
    Some(if is_cordoned { format!("{ready},SchedulingDisabled") } else { ready.to_owned() })
}

impl Difference {
    pub fn words(&self) -> String {
        let what = match (self.topic, self.object.split_once('/')) {
            (Topic::Version, _) => "the version".to_owned(),
            (Topic::Update, _) => "the update".to_owned(),
            (Topic::Node, _) => self.object.clone(),
            (Topic::Revision, Some((operand, node))) => {
                format!("the revision of {operand} on {node}")
            }
            (Topic::Revision, None) => format!("the latest revision of {}", self.object),
        };
        match (self.topic, self.from.as_deref(), self.to.as_deref()) {
            (Topic::Update, _, Some(to)) => format!("{what}: {to}"),
            (Topic::Update, _, None) => format!("{what} is over"),
            (_, Some(from), Some(to)) => format!("{what} is {to}, and was {from}"),
            (_, None, Some(to)) => format!("{what} was added, and is {to}"),
            (_, _, None) => format!("{what} was removed"),
        }
    }
}
