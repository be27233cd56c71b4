//! The only reader: objects and files, then what must be asked of etcd itself.

mod endpoints;
mod exec;
mod health;
mod logs;
mod members;
mod metrics;
mod pki_dir;
mod tls;

use std::time::Duration;

use endpoints::Endpoints;
use futures::future::join_all;
use triage_client::cluster::Cluster;
use triage_client::{Answer, Clock, Error, Gathered, Missing, Needs, Origin, Progress, probe};
use triage_health::object::StaticPodOperator;
use triage_plugin::{CheckList, Source};

use crate::args::EvidenceFlags;
use crate::checks::CHECKS;
use crate::evidence::Evidence;
use crate::evidence::objects::Secret;
use crate::evidence::pod::EtcdPod;
use crate::evidence::url::Url;
use crate::model::Membership;
use crate::needs;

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

impl Gather {
    /// Reads the files that the flags name, so that a wrong path fails before anything is asked.
    pub fn new(flags: &EvidenceFlags, source: &Source) -> Result<Self, Error> {
        let endpoints = Endpoints::new(flags, source.is_live())?;
        let pki_files = pki_dir::read_all(&flags.pki_dir)?;
        // ETCDCTL_CACERT may be set for another cluster than the one that is being read.
        let mut cacert = None;
        if let Some(path) = &flags.cacert
            && (endpoints.is_some() || flags.probe)
        {
            cacert = Some((Origin::named(path.display().to_string()), pki_dir::read(path)?));
        }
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

    /// Adds the files that the flags name. What is read on this machine is judged by its clock.
    fn supply_own_evidence(&self, gathered: &mut Gathered, source: &Source) {
        for (origin, pem) in &self.pki_files {
            gathered.supply(&needs::CERTIFICATE_FILES, origin.clone(), Ok(pem));
        }
        if let Some((origin, pem)) = &self.cacert {
            gathered.supply(&needs::CACERT, origin.clone(), Ok(pem));
        }

        let has_undated_files = gathered.clock() == Some(Clock::NewestInFiles)
            && gathered.has_texts(&needs::CERTIFICATE_FILES);
        if self.has_own_evidence() || self.probe_timeout.is_some() || has_undated_files {
            gathered.use_wall_clock();
        }
        if source.is_live() && self.has_own_evidence() && gathered.cluster().is_none() {
            let urls = self.endpoints.iter().flat_map(Endpoints::urls).map(ToString::to_string);
            gathered.set_source(urls.chain(self.pki_dirs.clone()).collect::<Vec<_>>().join(", "));
        }
    }

    fn has_own_evidence(&self) -> bool {
        self.endpoints.is_some() || !self.pki_files.is_empty()
    }
}

impl triage_plugin::Gather for Gather {
    type Evidence = Evidence;

    fn checks(&self) -> Option<&'static dyn CheckList> {
        Some(&CHECKS)
    }

    fn needs(&self, needs: &mut Needs) {
        if self.for_reissue {
            needs.leave_out(&needs::SYSTEM_PODS);
        }
    }

    async fn take(&self, gathered: &mut Gathered, source: &Source) -> Result<Evidence, Error> {
        let mut evidence = Evidence {
            secrets: gathered.objects(&needs::SECRETS),
            config_maps: gathered.objects(&needs::CONFIG_MAPS),
            openshift_pods: gathered.objects(&needs::OPENSHIFT_PODS),
            nodes: gathered.objects(&needs::NODES),
            operator: gathered.objects(&needs::OPERATOR),
            infrastructure: gathered.objects(&needs::INFRASTRUCTURE),
            version: gathered.objects(&needs::VERSION),
            operator_deployment: gathered.objects(&needs::OPERATOR_DEPLOYMENT),
            operator_pods: gathered.objects(&needs::OPERATOR_PODS),
            list_files: gathered.texts(&needs::LIST_FILES),
            ..Evidence::default()
        };

        if !self.for_reissue {
            // OpenShift's read role has no right in kube-system.
            if evidence.pods().is_empty() {
                gathered.ask_cluster(&needs::SYSTEM_PODS).await;
            }
            evidence.system_pods = gathered.objects(&needs::SYSTEM_PODS);
        }

        members::fetch(gathered, self.endpoints.as_ref(), &evidence).await;
        evidence.fetched_lists = gathered.texts(&needs::LIST);
        evidence.other_lists = gathered.texts(&needs::OTHER_LIST);
        evidence.health = gathered.texts(&needs::HEALTH);
        if let Some(timeout) = self.probe_timeout {
            probe_members(gathered, &evidence, timeout).await;
        }
        logs::fetch(gathered, &evidence).await;
        self.supply_own_evidence(gathered, source);
        evidence.certificate_files = gathered.texts(&needs::CERTIFICATE_FILES);
        evidence.cacert = gathered.texts(&needs::CACERT);
        evidence.probes = gathered.texts(&needs::PROBES);
        evidence.logs = gathered.texts(&needs::LOGS);
        evidence.metrics = gathered.texts(&needs::METRICS);
        evidence.object_counts = gathered.texts(&needs::OBJECT_COUNTS);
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

/// OpenShift's etcd pods alone, as they are now.
pub async fn read_pods(cluster: &Cluster) -> Answer<EtcdPod> {
    cluster.read(needs::OPENSHIFT_PODS.query()).await
}

/// In this order, the Secrets are no older than the operator's latest revision.
pub async fn read_rollout(cluster: &Cluster) -> (Answer<StaticPodOperator>, Answer<Secret>) {
    (cluster.read(needs::OPERATOR.query()).await, cluster.read(needs::SECRETS.query()).await)
}

async fn probe_members(gathered: &mut Gathered, evidence: &Evidence, limit: Duration) {
    let _progress = Progress::start("Probing the members");
    let members = Membership::of(evidence).listed.into_known();
    let urls = members.iter().flat_map(|member| member.peer_urls.iter().chain(&member.client_urls));
    let urls = Vec::from_iter(urls.filter(|url| url.is_tls() && !url.host.is_obfuscated()));
    let ask = |url: &&Url| {
        let (host, port) = (url.host.to_string(), url.port);
        async move { probe::served(&host, port, limit).await }
    };
    for (url, served) in urls.iter().zip(join_all(urls.iter().map(ask)).await) {
        // etcd ends every handshake that has no client certificate, so that failure says nothing.
        let pem = match &served {
            Ok(served) => Ok(served.pem.as_str()),
            Err(cause) => Err(Missing::Unreadable(format!("cannot probe {url}: {cause}"))),
        };
        gathered.supply(&needs::PROBES, Origin::named(url.to_string()), pem);
    }
}
