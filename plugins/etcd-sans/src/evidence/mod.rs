//! What is known of etcd, and the parsers of its certificates, member lists, health and logs.

pub mod health;
pub mod log;
pub mod member_id;
pub mod member_list;
pub mod metrics;
pub mod object_count;
pub mod objects;
mod pasted;
pub mod peer_log;
pub mod pod;
pub mod texts;
pub mod tls_log;
pub mod url;

use log::Log;
use member_list::{Listed, View};
use metrics::Scrape;
use objects::Secret;
use pod::EtcdPod;
use triage_client::pem::Certificates;
use triage_client::{Answer, Document, Missing, Origin, Text};
use triage_health::object::{
    ClusterVersion, Condition, ConfigMap, Deployment, Infrastructure, Node, Pod, StaticPodOperator,
};

#[derive(Debug, Default)]
pub struct Evidence {
    pub secrets: Answer<Secret>,
    pub config_maps: Answer<ConfigMap>,
    pub openshift_pods: Answer<EtcdPod>,
    pub system_pods: Answer<EtcdPod>,
    pub nodes: Answer<Node>,
    pub operator: Answer<StaticPodOperator>,
    /// From etcd itself, or from `etcdctl` in a pod. It is preferred to a file.
    pub fetched_lists: Answer<Text<Document>>,
    /// What `ETCDCTL_ENDPOINTS` answered, if that is not the cluster's etcd. It is not used.
    pub other_lists: Answer<Text<Document>>,
    /// Replies to the health, status and alarm calls.
    pub health: Answer<Text<Document>>,
    pub list_files: Answer<Text<Document>>,
    pub certificate_files: Answer<Text<Certificates>>,
    pub cacert: Answer<Text<Certificates>>,
    /// Each origin is the URL that was dialled.
    pub probes: Answer<Text<Certificates>>,
    pub logs: Answer<Text<Log>>,
    pub metrics: Answer<Text<Scrape>>,
    pub object_counts: Answer<Text<Document>>,
    pub infrastructure: Answer<Infrastructure>,
    /// This and the two below tell whether a reissue is safe.
    pub version: Answer<ClusterVersion>,
    pub operator_deployment: Answer<Deployment>,
    pub operator_pods: Answer<Pod>,
}

impl Evidence {
    /// etcd's own pods, with those of OpenShift 4.3 last.
    pub fn pods(&self) -> Vec<&EtcdPod> {
        let all = self.openshift_pods.known().iter().chain(self.system_pods.known());
        let mut pods: Vec<&EtcdPod> = all.filter(|pod| pod.is_member()).collect();
        pods.sort_by_key(|pod| pod.is_legacy());
        pods
    }

    /// The list that etcd's pods are from. `None` if there are none.
    pub fn pod_list(&self) -> Option<&Answer<EtcdPod>> {
        let is_openshift = self.pods().first()?.is_openshift();
        Some(if is_openshift { &self.openshift_pods } else { &self.system_pods })
    }

    /// Whether the release is known to be before 4.`minor`.
    pub fn is_before(&self, minor: u32) -> bool {
        self.version.first().and_then(ClusterVersion::minor).is_some_and(|own| own < minor)
    }

    /// A must-gather leaves an empty file when its exec failed.
    pub fn empty_replies(&self) -> impl Iterator<Item = &Origin> {
        let texts = self.health.known().iter().chain(self.list_files.known());
        texts.filter(|text| health::is_empty(&text.content.0)).map(|text| &text.origin)
    }

    /// Every health reply that can be read, and why each damaged one cannot.
    pub fn replies(&self) -> (health::Replies, Vec<String>) {
        let (mut replies, mut damaged) = (health::Replies::default(), Vec::new());
        // One pasted file may hold the member list and these.
        let beside_list = self
            .list_files
            .known()
            .iter()
            .filter(|text| health::shows(&text.content.0, usize::MAX));
        let texts = self.health.known().iter().chain(beside_list);
        for Text { origin, content } in texts.filter(|text| !health::is_empty(&text.content.0)) {
            match health::parse(&content.0) {
                Ok(more) => replies.add(more),
                Err(cause) => damaged.push(format!("{}: {cause}", origin.name)),
            }
        }
        // OpenShift 4.8 also lists `unixs://IP:0` endpoints, which always fail.
        replies.health.retain(|row| row.endpoint.scheme != url::Scheme::Unix);
        (replies, damaged)
    }

    /// A condition of etcd's operator, if it is True.
    pub fn operator_raised(&self, kind: &str) -> Option<&Condition> {
        self.operator.first()?.raised(kind)
    }

    pub fn secret(&self, name: &str) -> Option<&Secret> {
        self.secrets.known().iter().find(|secret| secret.metadata.name == name)
    }

    pub fn config_map(&self, name: &str) -> Option<&ConfigMap> {
        self.config_maps.known().iter().find(|map| map.metadata.name == name)
    }

    pub fn node(&self, name: &str) -> Option<&Node> {
        self.nodes.known().iter().find(|node| node.metadata.name == name)
    }

    /// The member lists to parse. A must-gather leaves an empty one when its exec failed.
    pub fn list_texts(&self) -> impl Iterator<Item = &Text<Document>> {
        let fetched = self.fetched_lists.known();
        let texts = if fetched.is_empty() { self.list_files.known() } else { fetched };
        texts.iter().filter(|text| !text.content.0.trim().is_empty())
    }

    /// Every member list that was given or fetched.
    fn member_lists(&self) -> Result<Vec<View>, Missing> {
        let is_fetched = !self.fetched_lists.known().is_empty();
        let mut views = Vec::new();
        for (at, Text { origin, content }) in self.list_texts().enumerate() {
            let name = &origin.name;
            let lists = member_list::parse_all(&content.0)
                .map_err(|cause| Missing::Unreadable(format!("{name}: {cause}")))?;
            let has_several = lists.len() > 1;
            for (number, members) in (1..).zip(lists) {
                let source =
                    if has_several { format!("list {number} in {name}") } else { name.clone() };
                views.push(View { source, group: if is_fetched { 0 } else { at }, members });
            }
        }
        Ok(views)
    }

    /// etcd's own member list. If there are several, the one that most agree on, and those that differ.
    pub fn member_list(&self) -> Result<(Vec<Listed>, Vec<View>), Missing> {
        let views = self.member_lists()?;
        let common = member_list::most_common(&views).ok_or_else(|| self.no_member_list())?;
        let mut members = common.members.clone();
        // Some forms do not show learners.
        for view in views.iter().filter(|view| view.agrees_with(common)) {
            for member in &mut members {
                member.is_learner |=
                    view.members.iter().any(|own| own.id == member.id && own.is_learner);
            }
        }
        let others = views.iter().filter(|view| !view.agrees_with(common)).cloned().collect();
        Ok((members, others))
    }

    fn no_member_list(&self) -> Missing {
        let mut missing = self.fetched_lists.missing().into_iter().chain(self.list_files.missing());
        match (missing.find(|missing| !matches!(missing, Missing::NotInInput(_))), self.list_files.first()) {
            (Some(failure), _) => failure.clone(),
            (None, Some(empty)) => Missing::NotInInput(format!("{} is empty", empty.origin.name)),
            (None, None) => Missing::NotInInput(
                "there is no member list. Pass the output of `etcdctl member list -w json` with -f, or run \
                 `kubectl etcd-sans --endpoints URL`"
                    .to_owned(),
            ),
        }
    }
}
