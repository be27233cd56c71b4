//! The only reader: objects and files, then what must be asked of etcd itself.

mod endpoints;
mod exec;
mod health;
mod members;
mod pki_dir;
mod tls;

use std::time::Duration;

use endpoints::Endpoints;
use futures::future::join_all;
use triage::live::Cluster;
use triage::object::{
    ClusterVersion, ConfigMap, Deployment, Infrastructure, Node, Pod, StaticPodOperator,
};
use triage::{
    Answer, Clock, Document, Error, Gathered, Missing, Needs, ObjectsKey, Origin, PodLog, Progress,
    Query, Source, TextKey, kind,
};

use crate::args::EvidenceFlags;
use crate::evidence::Evidence;
use crate::evidence::objects::{OPENSHIFT_NAMESPACE, OPERATOR_NAMESPACE, SYSTEM_NAMESPACE, Secret};
use crate::evidence::pod::{EtcdPod, may_be_etcd};
use crate::evidence::texts::{self, Certificates};
use crate::evidence::tls_log::TlsLog;
use crate::model::{Membership, authorities};

/// A failing link logs every few seconds, so a fault that lasts is well within this.
const LOG_LINES: u32 = 2000;
/// How long an API server may be silent when there is other evidence to go on with.
const API_TIMEOUT: Duration = Duration::from_secs(5);

/// The default reads only the cluster or the `-f` inputs, and dials no member.
#[derive(Clone, Default)]
pub struct Gather {
    /// Reads nothing of `kube-system`.
    for_reissue: bool,
    endpoints: Option<Endpoints>,
    pki_dirs: Vec<String>,
    pki_files: Vec<(Origin, String)>,
    cacert: Option<(Origin, String)>,
    /// With `--probe`, how long each connection may take.
    probe_timeout: Option<Duration>,
    no_cluster: bool,
}

pub struct Keys {
    secrets: ObjectsKey<Secret>,
    config_maps: ObjectsKey<ConfigMap>,
    openshift_pods: ObjectsKey<EtcdPod>,
    system_pods: Option<ObjectsKey<EtcdPod>>,
    nodes: ObjectsKey<Node>,
    operator: ObjectsKey<StaticPodOperator>,
    infrastructure: ObjectsKey<Infrastructure>,
    version: ObjectsKey<ClusterVersion>,
    operator_deployment: ObjectsKey<Deployment>,
    operator_pods: ObjectsKey<Pod>,
    list_files: TextKey<Document>,
    certificate_files: TextKey<Certificates>,
    logs: TextKey<TlsLog>,
    replies: members::Keys,
    cacert: TextKey<Certificates>,
    probes: TextKey<Certificates>,
}

impl Gather {
    /// Reads the files that the flags name, so that a wrong path fails before anything is asked.
    pub fn new(flags: &EvidenceFlags, source: &Source) -> Result<Self, Error> {
        let endpoints = Endpoints::new(flags, source.is_live())?;
        let pki_files = pki_dir::read_all(&flags.pki_dir)?;
        // ETCDCTL_CACERT may be set for another cluster than the one that is being read.
        let cacert = match flags.cacert.as_deref().filter(|_| endpoints.is_some() || flags.probe) {
            Some(path) => Some((Origin::named(path.display().to_string()), pki_dir::read(path)?)),
            None => None,
        };
        Ok(Self {
            for_reissue: false,
            endpoints,
            pki_dirs: flags.pki_dir.iter().map(|folder| folder.display().to_string()).collect(),
            pki_files,
            cacert,
            probe_timeout: flags.probe.then_some(flags.dial_timeout),
            no_cluster: flags.no_cluster,
        })
    }

    pub fn for_reissue(self) -> Self {
        Self { for_reissue: true, ..self }
    }

    /// A flag or variable in use that is about one etcd.
    pub fn flag_of_one_cluster(&self) -> Option<&'static str> {
        match &self.endpoints {
            Some(endpoints) if endpoints.is_from_variable => Some("ETCDCTL_ENDPOINTS"),
            Some(_) => Some("--endpoints"),
            None if !self.pki_dirs.is_empty() => Some("--pki-dir"),
            None => self.no_cluster.then_some("--no-cluster"),
        }
    }

    fn has_own_evidence(&self) -> bool {
        self.endpoints.is_some() || !self.pki_files.is_empty()
    }
}

impl triage::Gather for Gather {
    type Keys = Keys;
    type Evidence = Evidence;

    fn needs(&self, needs: &mut Needs) -> Keys {
        let config_maps = Query::list(&kind::CONFIG_MAP)
            .in_namespace(OPENSHIFT_NAMESPACE)
            .names(|name| name == "etcd-endpoints" || authorities::is_bundle(name));
        Keys {
            secrets: needs.objects(secrets_query().main()),
            config_maps: needs.objects(config_maps),
            openshift_pods: needs.objects(pods_query(OPENSHIFT_NAMESPACE)),
            system_pods: (!self.for_reissue)
                .then(|| needs.objects(pods_query(SYSTEM_NAMESPACE).only_in_files())),
            nodes: needs.objects(Query::list(&kind::NODE)),
            operator: needs.objects(operator_query()),
            infrastructure: needs.objects(Query::get(&kind::INFRASTRUCTURE, "cluster")),
            version: needs.objects(Query::get(&kind::CLUSTER_VERSION, ClusterVersion::NAME)),
            operator_deployment: needs.objects(
                Query::get(&kind::DEPLOYMENT, "etcd-operator").in_namespace(OPERATOR_NAMESPACE),
            ),
            operator_pods: needs.objects(
                pods_query(OPERATOR_NAMESPACE).names(|name| name.starts_with("etcd-operator")),
            ),
            list_files: needs.texts(&texts::LIST_FILE),
            certificate_files: needs.texts(&texts::CERTIFICATE_FILE),
            logs: needs.texts(&texts::LOG),
            replies: members::Keys {
                list: needs.texts(&texts::FETCHED_LIST),
                other_list: needs.texts(&texts::OTHER_LIST),
                health: needs.texts(&texts::HEALTH),
            },
            cacert: needs.texts(&texts::CACERT),
            probes: needs.texts(&texts::PROBE),
        }
    }

    async fn take(
        &self,
        keys: Keys,
        gathered: &mut Gathered,
        source: &Source,
    ) -> Result<Evidence, Error> {
        let mut evidence = Evidence {
            secrets: gathered.objects(keys.secrets),
            config_maps: gathered.objects(keys.config_maps),
            openshift_pods: gathered.objects(keys.openshift_pods),
            nodes: gathered.objects(keys.nodes),
            operator: gathered.objects(keys.operator),
            infrastructure: gathered.objects(keys.infrastructure),
            version: gathered.objects(keys.version),
            operator_deployment: gathered.objects(keys.operator_deployment),
            operator_pods: gathered.objects(keys.operator_pods),
            list_files: gathered.texts(keys.list_files),
            ..Evidence::default()
        };

        if let Some(key) = keys.system_pods {
            // OpenShift's read role has no right in kube-system.
            if evidence.pods().is_empty() {
                gathered.ask_cluster(&key).await;
            }
            evidence.system_pods = gathered.objects(key);
        }

        members::fetch(gathered, &keys.replies, self.endpoints.as_ref(), &evidence).await;
        evidence.fetched_lists = gathered.texts(keys.replies.list);
        evidence.other_lists = gathered.texts(keys.replies.other_list);
        evidence.health = gathered.texts(keys.replies.health);
        if let Some(timeout) = self.probe_timeout {
            probe(gathered, &keys.probes, &evidence, timeout).await;
        }
        gathered.read_pod_logs(&keys.logs, pod_logs(&evidence), LOG_LINES).await;
        for (origin, pem) in &self.pki_files {
            gathered.supply(&keys.certificate_files, origin.clone(), Ok(pem));
        }
        if let Some((origin, pem)) = &self.cacert {
            gathered.supply(&keys.cacert, origin.clone(), Ok(pem));
        }

        let has_undated_files = gathered.clock() == Some(Clock::NewestInFiles)
            && gathered.has_texts(&keys.certificate_files);
        if self.has_own_evidence() || self.probe_timeout.is_some() || has_undated_files {
            gathered.use_wall_clock();
        }
        if source.is_live() && self.has_own_evidence() && gathered.cluster().is_none() {
            let urls = self.endpoints.iter().flat_map(Endpoints::urls).map(ToString::to_string);
            gathered.set_source(urls.chain(self.pki_dirs.clone()).collect::<Vec<_>>().join(", "));
        }
        evidence.certificate_files = gathered.texts(keys.certificate_files);
        evidence.cacert = gathered.texts(keys.cacert);
        evidence.probes = gathered.texts(keys.probes);
        evidence.logs = gathered.texts(keys.logs);
        Ok(evidence)
    }

    /// An API server whose etcd has no quorum hangs, which is just when `--endpoints` is used.
    async fn reason_not_to_ask(&self, source: &Source) -> Option<String> {
        if self.no_cluster {
            return Some("the API server was not asked (--no-cluster)".to_owned());
        }
        if self.for_reissue || !self.has_own_evidence() {
            return None;
        }
        let cluster = match source.cluster().await {
            Ok(cluster) => cluster,
            Err(error) => return Some(error.to_string()),
        };
        let (server, seconds) = (cluster.server(), API_TIMEOUT.as_secs());
        match tokio::time::timeout(API_TIMEOUT, cluster.http().get("/api/v1/nodes?limit=1")).await {
            Err(_) => Some(format!("{server} did not answer within {seconds}s")),
            Ok(Err(failure)) if failure.code().is_none() => {
                Some(format!("cannot read from {server}: {failure}"))
            }
            Ok(_) => None,
        }
    }
}

fn secrets_query() -> Query {
    Query::list(&kind::SECRET).in_namespace(OPENSHIFT_NAMESPACE).names(Secret::is_wanted)
}

fn operator_query() -> Query {
    Query::get(&kind::ETCD, "cluster")
}

fn pods_query(namespace: &str) -> Query {
    Query::list(&kind::POD).in_namespace(namespace).names(may_be_etcd)
}

/// OpenShift's etcd pods alone, as they are now.
pub async fn read_pods(cluster: &Cluster) -> Answer<EtcdPod> {
    cluster.read(pods_query(OPENSHIFT_NAMESPACE)).await
}

/// In this order, the Secrets are no older than the operator's latest revision.
pub async fn read_rollout(cluster: &Cluster) -> (Answer<StaticPodOperator>, Answer<Secret>) {
    (cluster.read(operator_query()).await, cluster.read(secrets_query()).await)
}

async fn probe(
    gathered: &mut Gathered,
    key: &TextKey<Certificates>,
    evidence: &Evidence,
    limit: Duration,
) {
    let _progress = Progress::start("Probing the members");
    let members = Membership::of(evidence).listed.into_known();
    let urls = members.iter().flat_map(|member| member.peer_urls.iter().chain(&member.client_urls));
    let probes =
        urls.filter(|url| url.is_tls() && !url.host.is_obfuscated()).map(|url| async move {
            let served = tls::within(limit, tls::served_certificates(url)).await;
            (
                url,
                served.map_err(|cause| Missing::Unreadable(format!("cannot probe {url}: {cause}"))),
            )
        });
    for (url, served) in join_all(probes).await {
        gathered.supply(
            key,
            Origin::named(url.to_string()),
            served.as_deref().map_err(Clone::clone),
        );
    }
}

fn pod_logs(evidence: &Evidence) -> Vec<PodLog> {
    let log = |pod: &EtcdPod| PodLog {
        namespace: pod.namespace().to_owned(),
        pod: pod.metadata.name.clone(),
        container: pod.etcd_container().to_owned(),
        previous: false,
    };
    evidence.pods().into_iter().filter(|pod| pod.runs_etcd()).map(log).collect()
}
