//! The only reader: fills the evidence from a cluster, a dump or files.

use rayon::prelude::*;
use triage::object::Whole;
use triage::{
    Answer, Context, Document, Error, Gathered, Missing, Needs, Origin, Query, Sample, Session,
    Slot, TextKey, kind,
};

use crate::args::{Args, InventoryFlags, MetricsFlags};
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::inventory::{INVENTORY, parse_inventory};
use crate::evidence::metrics::{self, EXPOSITION, Gauge, QUERY_RESULT, Samples};
use crate::evidence::objects::{Named, SERVICE, SERVICE_CIDR};
use crate::judge::platform::Platform;
use crate::monitoring::{self, Endpoint};

const APPROVER_NAMESPACE: &str = "openshift-cluster-machine-approver";

/// The `--expect` files, read once: a long watch must not follow later edits.
pub struct Inventories(Vec<(String, String)>);

impl Inventories {
    pub fn read(flags: &InventoryFlags) -> Result<Self, Error> {
        let read = |path: &std::path::PathBuf| {
            let text = triage::read_text(path)?;
            parse_inventory(&text).map_err(|cause| Error::file(path, cause))?;
            Ok((path.display().to_string(), text))
        };
        flags.expect.iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

pub async fn for_inspection(session: &Session, args: &Args) -> Result<(Evidence, Context), Error> {
    let inventories = Inventories::read(&args.inventory)?;
    let endpoint = Endpoint::from_flags(&args.metrics)?;
    let mut needs = Needs::default();
    let csrs = needs.objects::<Csr>(Query::list(&kind::CSR).main());
    let gauge = GaugeKeys { pages: needs.texts(&EXPOSITION), results: needs.texts(&QUERY_RESULT) };
    let (mut evidence, mut gathered) = surroundings(session, needs, &inventories).await?;
    evidence.csrs = gathered.objects(csrs);

    // A server has checked the signature of every request that it holds.
    let is_live = session.is_live();
    check_signatures(&mut evidence, |csr| {
        (!is_live && csr.is_pending()) || args.filter.names.contains(&csr.meta.name)
    });
    gauge.fetch(&mut gathered, session, &args.metrics, endpoint, &evidence).await?;
    evidence.gauge = gauge.claim(&mut gathered);
    Ok((evidence, gathered.finish()?))
}

/// Keeps each pending request's whole object, which an approval sends back.
pub async fn for_write(
    session: &Session,
    inventories: &Inventories,
) -> Result<(Evidence, Context), Error> {
    let mut needs = Needs::default();
    let csrs = needs.objects::<Whole<Csr>>(Query::list(&kind::CSR).main());
    let (mut evidence, mut gathered) = surroundings(session, needs, inventories).await?;
    evidence.csrs = gathered
        .objects(csrs)
        .map(|Whole { object, json }| Csr { json: object.is_pending().then_some(json), ..object });
    if !session.is_live() {
        check_signatures(&mut evidence, Csr::is_pending);
    }
    Ok((evidence, gathered.finish()?))
}

fn check_signatures(evidence: &mut Evidence, is_wanted: impl Fn(&Csr) -> bool) {
    if let Answer::Complete(csrs) | Answer::Partial(csrs, _) = &mut evidence.csrs {
        let wanted: Vec<&mut Csr> = csrs.iter_mut().filter(|csr| is_wanted(csr)).collect();
        if !wanted.is_empty() {
            wanted.into_par_iter().for_each(Csr::check_signature);
        }
    }
}

/// Gathers `needs` together with everything that requests are judged by.
async fn surroundings(
    session: &Session,
    mut needs: Needs,
    inventories: &Inventories,
) -> Result<(Evidence, Gathered), Error> {
    let of_approver = |kind, name| Query::get(kind, name).in_namespace(APPROVER_NAMESPACE);
    let nodes = needs.objects(Query::list(&kind::NODE));
    let node_leases = needs.objects(Query::list(&kind::LEASE).in_namespace("kube-node-lease"));
    let machines = needs.objects(Query::list(&kind::MACHINE));
    let cluster_api_machines = needs.objects(Query::list(&kind::CLUSTER_API_MACHINE));
    let version = needs.objects(Query::get(&kind::CLUSTER_VERSION, "version"));
    let infrastructure = needs.objects(Query::get(&kind::INFRASTRUCTURE, "cluster"));
    let network = needs.objects(Query::get(&kind::NETWORK, "cluster"));
    let ingress = needs.objects(Query::get(&kind::INGRESS_CONFIG, "cluster"));
    let api_service = needs.objects(Query::get(&SERVICE, "kubernetes").in_namespace("default"));
    let service_cidrs = needs.objects(Query::list(&SERVICE_CIDR));
    let approver_config = needs.objects(of_approver(&kind::CONFIG_MAP, "machine-approver-config"));
    let approver_lease =
        needs.objects(of_approver(&kind::LEASE, "cluster-machine-approver-leader"));
    let inventory = needs.texts::<Document>(&INVENTORY);

    let mut gathered = session.gather(needs).await?;
    let mut evidence = Evidence {
        nodes: gathered.objects(nodes),
        node_leases: gathered.objects(node_leases),
        machines: gathered.objects(machines),
        cluster_api_machines: gathered.objects(cluster_api_machines),
        version: gathered.objects(version),
        infrastructure: gathered.objects(infrastructure),
        network: gathered.objects(network),
        ingress: gathered.objects(ingress),
        api_service: gathered.objects(api_service),
        service_cidrs: gathered.objects(service_cidrs),
        approver_config: gathered.objects(approver_config),
        approver_lease: gathered.objects(approver_lease),
        ..Evidence::default()
    };
    for (path, text) in &inventories.0 {
        gathered.supply(&inventory, Origin::named(path), Ok(text));
    }
    for file in gathered.texts(inventory).into_known() {
        evidence
            .inventory
            .read(&file.content.0)
            .map_err(|cause| Error::file(&file.origin.name, cause))?;
        evidence.inventory_files.push(file.origin.name);
    }
    Ok((evidence, gathered))
}

struct GaugeKeys {
    pages: TextKey<Samples>,
    results: TextKey<Document>,
}

impl GaugeKeys {
    async fn fetch(
        &self,
        gathered: &mut Gathered,
        session: &Session,
        flags: &MetricsFlags,
        endpoint: Option<Endpoint>,
        evidence: &Evidence,
    ) -> Result<(), Error> {
        let has_approver = matches!(Platform::of(evidence), Platform::OpenShift { .. });
        let (origin, text) = match (&flags.metrics_file, endpoint, gathered.cluster()) {
            (Some(path), ..) => (path.display().to_string(), Ok(triage::read_text(path)?)),
            (_, Some(endpoint), _) => (endpoint.name(), endpoint.fetch(session).await?),
            (.., Some(cluster)) if has_approver => {
                ("the cluster's monitoring".to_owned(), monitoring::query_cluster(&cluster).await)
            }
            _ => return Ok(()),
        };
        let text = text
            .as_deref()
            .map_err(|why| Missing::Unreadable(format!("cannot read {origin}: {why}")));
        let is_result =
            |head| (QUERY_RESULT.recognises)(&Sample { path: "", head, is_explicit: true });
        match text.clone().is_ok_and(is_result) {
            true => gathered.supply(&self.results, Origin::named(origin), text),
            false => gathered.supply(&self.pages, Origin::named(origin), text),
        }
        Ok(())
    }

    /// Of several readings, the highest: it is the one that alerts.
    fn claim(self, gathered: &mut Gathered) -> Gauge {
        let pages =
            gathered.texts(self.pages).map(|page| (page.origin.name, page.content.reading()));
        let results = (gathered.texts(self.results))
            .map(|result| (result.origin.name, metrics::parse_query_result(&result.content.0)));
        let all = || pages.known().iter().chain(results.known());
        let read =
            all().filter_map(|(origin, reading)| Some((origin.clone(), *reading.as_ref().ok()?)));
        if let Some((origin, reading)) = read.max_by_key(|(_, reading)| reading.current) {
            return Gauge::Read { reading, origin };
        }
        let unusable = all()
            .find_map(|(origin, reading)| Some(format!("{origin}: {}", reading.as_ref().err()?)));
        let unread = [&pages, &results].into_iter().find_map(|answer| match answer.missing() {
            Some(Missing::Unreadable(why)) => Some(why.clone()),
            _ => None,
        });
        unread.or(unusable).map_or(Gauge::NotGiven, Gauge::Unreadable)
    }
}

/// Live names for tab completion.
pub async fn completions(slot: Slot<'_>, session: &Session) -> Vec<String> {
    if slot.arg == "signers" {
        return vec!["client".to_owned(), "serving".to_owned()];
    }
    let Ok(cluster) = session.cluster().await else { return Vec::new() };
    let requests = || cluster.read::<Csr>(Query::list(&kind::CSR));
    let mut names: Vec<String> = match slot.arg {
        "names" => (requests().await.into_known().into_iter())
            .filter(|csr| slot.subcommand.is_none() || csr.is_pending())
            .map(|csr| csr.meta.name)
            .collect(),
        "nodes" => {
            let (csrs, nodes) =
                tokio::join!(requests(), cluster.read::<Named>(Query::list(&kind::NODE)));
            let asking = csrs.known().iter().filter_map(Csr::node).map(str::to_owned);
            asking.chain(nodes.into_known().into_iter().map(|node| node.metadata.name)).collect()
        }
        _ => Vec::new(),
    };
    names.sort();
    names.dedup();
    names
}
