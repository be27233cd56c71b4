//! The only reader: objects and files, then what must be asked of etcd itself.

mod direct;
mod exec;
mod pki_dir;
mod tls;

use std::time::Duration;

use futures::future::join_all;
use triage::{
    Clock, Context, Document, Error, Gathered, Missing, Needs, Origin, PodLog, Progress, Query,
    Session, TextKey, kind,
};

use crate::cli::Sources;
use crate::evidence::{self, Certificates, Evidence, Operations};
use crate::model::{Roster, authorities};
use crate::objects::{
    DEPLOYMENT, OPENSHIFT_NAMESPACE, OPERATOR_NAMESPACE, Pod, SYSTEM_NAMESPACE, Secret,
};
use crate::url::Url;
use direct::Direct;

/// A failing link logs every few seconds, so a fault that lasts is well within this.
const LOG_LINES: u32 = 2000;
/// How long an API server may be silent when there is other evidence to go on with.
const API_PATIENCE: Duration = Duration::from_secs(5);

pub async fn for_inspection(
    sources: &Sources,
    session: &Session,
) -> Result<(Evidence, Context), Error> {
    let (evidence, _, context) = gather(sources, session, false).await?;
    Ok((evidence, context))
}

pub async fn for_reissue(
    sources: &Sources,
    session: &Session,
) -> Result<(Evidence, Operations, Context), Error> {
    gather(sources, session, true).await
}

pub fn secrets() -> Query {
    Query::list(&kind::SECRET).in_namespace(OPENSHIFT_NAMESPACE).names(Secret::may_hold_members)
}

pub fn operator() -> Query {
    Query::get(&kind::ETCD, "cluster")
}

async fn gather(
    sources: &Sources,
    session: &Session,
    is_for_reissue: bool,
) -> Result<(Evidence, Operations, Context), Error> {
    let direct = Direct::new(sources, session.is_live())?;
    let pki_files = pki_dir::read_all(&sources.pki_dir)?;
    // ETCDCTL_CACERT may be set for another cluster than the one that is being read.
    let cacert = sources.cacert.as_deref().filter(|_| direct.is_some() || sources.probe);
    let cacert = cacert.map(|path| pki_dir::read(path).map(|pem| (path, pem))).transpose()?;
    let has_own_evidence = direct.is_some() || !pki_files.is_empty();

    let mut needs = Needs::default();
    let pods = |namespace| Query::list(&kind::POD).in_namespace(namespace).names(Pod::may_be_etcd);
    let config_maps = Query::list(&kind::CONFIG_MAP).in_namespace(OPENSHIFT_NAMESPACE);
    let secrets = needs.objects(secrets().main());
    let config_maps = needs.objects(
        config_maps.names(|name| name == "etcd-endpoints" || authorities::is_bundle(name)),
    );
    let openshift_pods = needs.objects(pods(OPENSHIFT_NAMESPACE));
    let system_pods = (!is_for_reissue).then(|| needs.objects(pods(SYSTEM_NAMESPACE)));
    let nodes = needs.objects(Query::list(&kind::NODE));
    let operator = needs.objects(operator());
    let operations = is_for_reissue.then(|| {
        let deployment = Query::get(&DEPLOYMENT, "etcd-operator");
        (
            needs.objects(Query::get(&kind::CLUSTER_VERSION, "version")),
            needs.objects(deployment.in_namespace(OPERATOR_NAMESPACE)),
            needs.objects(pods(OPERATOR_NAMESPACE).names(|name| name.starts_with("etcd-operator"))),
        )
    });
    let list_files = needs.texts(&evidence::LIST_FILE);
    let certificate_files = needs.texts(&evidence::CERTIFICATE_FILE);
    let logs = needs.texts(&evidence::LOG);
    let fetched_lists = needs.texts(&evidence::FETCHED_LIST);
    let cacerts = needs.texts(&evidence::CACERT);
    let probes = needs.texts(&evidence::PROBE);

    let excuse = reason_not_to_ask(sources, session, has_own_evidence && !is_for_reissue).await;
    let mut gathered = match &excuse {
        Some(reason) => session.gather_without_cluster(needs, reason).await?,
        None => session.gather(needs).await?,
    };
    let mut evidence = Evidence {
        secrets: gathered.objects(secrets),
        config_maps: gathered.objects(config_maps),
        openshift_pods: gathered.objects(openshift_pods),
        system_pods: system_pods.map(|key| gathered.objects(key)).unwrap_or_default(),
        nodes: gathered.objects(nodes),
        operator: gathered.objects(operator),
        list_files: gathered.texts(list_files),
        ..Evidence::default()
    };
    let operations = operations.map(|(version, deployment, pods)| Operations {
        version: gathered.objects(version),
        deployment: gathered.objects(deployment),
        pods: gathered.objects(pods),
    });

    fetch_member_list(&mut gathered, &fetched_lists, direct.as_ref(), &evidence).await;
    evidence.fetched_lists = gathered.texts(fetched_lists);
    if sources.probe {
        probe(&mut gathered, &probes, &evidence, sources.dial_timeout).await;
    }
    if !is_for_reissue {
        gathered.read_pod_logs(&logs, pod_logs(&evidence), LOG_LINES).await;
    }
    for (origin, pem) in pki_files {
        gathered.supply(&certificate_files, origin, Ok(&pem));
    }
    if let Some((path, pem)) = cacert {
        gathered.supply(&cacerts, Origin::named(path.display().to_string()), Ok(&pem));
    }

    let is_undated = gathered.clock() == Some(Clock::NewestInFiles);
    if has_own_evidence || sources.probe || (is_undated && gathered.has_texts(&certificate_files)) {
        gathered.use_wall_clock();
    }
    if session.is_live() && has_own_evidence && gathered.cluster().is_none() {
        let endpoints = direct.iter().flat_map(Direct::endpoints).map(Url::to_string);
        let folders = sources.pki_dir.iter().map(|folder| folder.display().to_string());
        gathered.set_source(endpoints.chain(folders).collect::<Vec<_>>().join(", "));
    }
    evidence.certificate_files = gathered.texts(certificate_files);
    evidence.cacert = gathered.texts(cacerts);
    evidence.probes = gathered.texts(probes);
    evidence.logs = gathered.texts(logs);
    Ok((evidence, operations.unwrap_or_default(), gathered.finish()?))
}

/// An API server whose etcd has no quorum hangs, which is just when `--endpoints` is used.
async fn reason_not_to_ask(
    sources: &Sources,
    session: &Session,
    can_do_without: bool,
) -> Option<String> {
    if sources.no_cluster {
        return Some("the API server was not asked (--no-cluster)".to_owned());
    }
    if !can_do_without {
        return None;
    }
    let cluster = session.cluster().await.ok()?;
    let reaches_etcd = cluster.http().get("/api/v1/nodes?limit=1");
    let is_silent = tokio::time::timeout(API_PATIENCE, reaches_etcd).await.is_err();
    let seconds = API_PATIENCE.as_secs();
    is_silent.then(|| format!("{} gave no answer within {seconds}s", cluster.server()))
}

async fn fetch_member_list(
    gathered: &mut Gathered,
    key: &TextKey<Document>,
    direct: Option<&Direct>,
    evidence: &Evidence,
) {
    let _progress = Progress::start("Asking for etcd's member list");
    let pods = evidence.pods();
    let outcome = match (direct, gathered.cluster()) {
        (Some(direct), _) => direct.member_list().await,
        (None, Some(cluster)) if !pods.is_empty() => exec::member_list(&cluster, pods).await,
        (None, _) => return,
    };
    match outcome {
        Ok((origin, list)) => gathered.supply(key, origin, Ok(&list)),
        Err(missing) => gathered.supply(key, Origin::named("etcd"), Err(missing)),
    }
}

async fn probe(
    gathered: &mut Gathered,
    key: &TextKey<Certificates>,
    evidence: &Evidence,
    limit: Duration,
) {
    let _progress = Progress::start("Probing the members");
    let members = Roster::read(evidence).members;
    let urls = members.iter().flat_map(|member| member.peer_urls.iter().chain(&member.client_urls));
    let probes = urls.filter(|url| url.is_tls()).map(|url| async move {
        let served = tls::within(limit, tls::served_certificates(url)).await;
        (url, served.map_err(|cause| Missing::Unreadable(format!("cannot probe {url}: {cause}"))))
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
    let log = |pod: &Pod| PodLog {
        namespace: pod.namespace().to_owned(),
        pod: pod.metadata.name.clone(),
        container: pod.container().to_owned(),
        previous: false,
    };
    evidence.pods().into_iter().map(log).collect()
}
