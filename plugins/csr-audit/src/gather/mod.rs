//! Reads the CSRs, the objects that they are judged by, the inventories and the gauge.

mod expiry;
mod gauge;
mod monitoring;
mod probe;

pub use expiry::GatherExpiry;
use gauge::GaugeKeys;
pub use gauge::GaugeSource;
use rayon::prelude::*;
use triage::live::Cluster;
use triage::object::{ClusterVersion, ConfigMap, Deployment, Infrastructure, Node, Whole};
use triage::{
    Answer, Document, Error, Gathered, Needs, ObjectsKey, Origin, Query, Source, TextKey, kind,
};

use crate::args::InventoryFlags;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::inventory::{INVENTORY, parse_inventory};
use crate::evidence::objects::{
    EGRESS_IP, Egress, HOST_SUBNET, Ingress, Lease, Machine, Network, SERVICE, SERVICE_CIDR,
    Service, ServiceCidr,
};

const APPROVER_NAMESPACE: &str = "openshift-cluster-machine-approver";

#[derive(Clone, Default)]
pub struct Gather {
    /// The path and text of each `--expect` file. A long watch must not follow later edits.
    inventories: Vec<(String, String)>,
    /// The CSRs whose signature is checked in any state.
    named: Vec<String>,
    gauge: GaugeSource,
    /// A write needs no gauge. It needs each pending CSR's whole object, to send it back.
    is_for_write: bool,
}

pub struct Keys {
    csrs: CsrKeys,
    nodes: ObjectsKey<Node>,
    node_leases: ObjectsKey<Lease>,
    machines: ObjectsKey<Machine>,
    cluster_api_machines: ObjectsKey<Machine>,
    version: ObjectsKey<ClusterVersion>,
    infrastructure: ObjectsKey<Infrastructure>,
    network: ObjectsKey<Network>,
    ingress: ObjectsKey<Ingress>,
    api_service: ObjectsKey<Service>,
    service_cidrs: ObjectsKey<ServiceCidr>,
    approver_config: ObjectsKey<ConfigMap>,
    approver_lease: ObjectsKey<Lease>,
    approver_deployment: Option<ObjectsKey<Deployment>>,
    signer_lease: ObjectsKey<Lease>,
    egress: [ObjectsKey<Egress>; 2],
    inventory: TextKey<Document>,
}

enum CsrKeys {
    Inspection(ObjectsKey<Csr>, GaugeKeys),
    Write(ObjectsKey<Whole<Csr>>),
}

impl Gather {
    pub fn flag_of_one_cluster(&self) -> Option<&'static str> {
        match self.gauge {
            GaugeSource::File(_) => Some("--metrics-file"),
            GaugeSource::Url(_) => Some("--metrics-url"),
            _ => (!self.inventories.is_empty()).then_some("--expect"),
        }
    }

    pub fn for_inspection(
        inventory: &InventoryFlags,
        named: &[String],
        gauge: GaugeSource,
    ) -> Result<Self, Error> {
        let inventories = read_inventories(inventory)?;
        Ok(Self { inventories, named: named.to_vec(), gauge, is_for_write: false })
    }

    pub fn for_write(inventory: &InventoryFlags) -> Result<Self, Error> {
        Ok(Self {
            inventories: read_inventories(inventory)?,
            is_for_write: true,
            ..Self::default()
        })
    }

    /// A server has checked the signature of every CSR that it holds.
    fn check_signatures(&self, mut csrs: Vec<Csr>, is_live: bool) -> Vec<Csr> {
        let is_wanted =
            |csr: &&mut Csr| (!is_live && csr.is_pending()) || self.named.contains(&csr.meta.name);
        let wanted: Vec<&mut Csr> = csrs.iter_mut().filter(is_wanted).collect();
        if !wanted.is_empty() {
            wanted.into_par_iter().for_each(Csr::check_signature);
        }
        csrs
    }
}

impl triage::Gather for Gather {
    type Keys = Keys;
    type Evidence = Evidence;

    fn needs(&self, needs: &mut Needs) -> Keys {
        let of_approver = |kind, name| Query::get(kind, name).in_namespace(APPROVER_NAMESPACE);
        let csrs = Query::list(&kind::CSR).main();
        // A write takes the same `-f` inputs as an inspection, though it reads no gauge from them.
        let gauge = GaugeKeys::new(needs);
        Keys {
            csrs: match self.is_for_write {
                true => CsrKeys::Write(needs.whole_objects(csrs)),
                false => CsrKeys::Inspection(needs.objects(csrs), gauge),
            },
            nodes: needs.objects(Query::list(&kind::NODE)),
            node_leases: needs.objects(Query::list(&kind::LEASE).in_namespace("kube-node-lease")),
            machines: needs.objects(Query::list(&kind::MACHINE)),
            cluster_api_machines: needs.objects(Query::list(&kind::CLUSTER_API_MACHINE)),
            version: needs.objects(Query::get(&kind::CLUSTER_VERSION, ClusterVersion::NAME)),
            infrastructure: needs.objects(Query::get(&kind::INFRASTRUCTURE, "cluster")),
            network: needs.objects(Query::get(&kind::NETWORK, "cluster")),
            ingress: needs.objects(Query::get(&kind::INGRESS_CONFIG, "cluster")),
            api_service: needs.objects(Query::get(&SERVICE, "kubernetes").in_namespace("default")),
            service_cidrs: needs.objects(Query::list(&SERVICE_CIDR)),
            approver_config: needs
                .objects(of_approver(&kind::CONFIG_MAP, "machine-approver-config")),
            approver_lease: needs
                .objects(of_approver(&kind::LEASE, "cluster-machine-approver-leader")),
            approver_deployment: (!self.is_for_write)
                .then(|| needs.objects(of_approver(&kind::DEPLOYMENT, "machine-approver"))),
            signer_lease: needs.objects(
                Query::get(&kind::LEASE, "kube-controller-manager").in_namespace("kube-system"),
            ),
            egress: [&EGRESS_IP, &HOST_SUBNET].map(|kind| needs.objects(Query::list(kind))),
            inventory: needs.texts(&INVENTORY),
        }
    }

    async fn take(
        &self,
        keys: Keys,
        gathered: &mut Gathered,
        source: &Source,
    ) -> Result<Evidence, Error> {
        let keep_json = |Whole { object, json }: Whole<Csr>| Csr {
            json: (object.is_pending() && !object.is_anonymous).then_some(json),
            ..object
        };
        let (csrs, gauge) = match keys.csrs {
            CsrKeys::Inspection(csrs, gauge) => (gathered.objects(csrs), Some(gauge)),
            CsrKeys::Write(csrs) => (gathered.objects(csrs).map(keep_json), None),
        };
        let mut evidence = Evidence {
            csrs: csrs.map_all(|csrs| self.check_signatures(csrs, source.is_live())),
            nodes: gathered.objects(keys.nodes),
            node_leases: gathered.objects(keys.node_leases),
            machines: gathered.objects(keys.machines),
            cluster_api_machines: gathered.objects(keys.cluster_api_machines),
            version: gathered.objects(keys.version),
            infrastructure: gathered.objects(keys.infrastructure),
            network: gathered.objects(keys.network),
            ingress: gathered.objects(keys.ingress),
            api_service: gathered.objects(keys.api_service),
            service_cidrs: gathered.objects(keys.service_cidrs),
            approver_config: gathered.objects(keys.approver_config),
            approver_lease: gathered.objects(keys.approver_lease),
            approver_deployment: (keys.approver_deployment)
                .map(|key| gathered.objects(key))
                .unwrap_or_default(),
            signer_lease: gathered.objects(keys.signer_lease),
            egress: keys
                .egress
                .into_iter()
                .flat_map(|it| gathered.objects(it).into_known())
                .collect(),
            is_from_files: !source.is_live(),
            ..Evidence::default()
        };
        for (path, text) in &self.inventories {
            gathered.supply(&keys.inventory, Origin::named(path), Ok(text));
        }
        for file in gathered.texts(keys.inventory).into_known() {
            let path = file.origin.name;
            evidence.inventory.read(&file.content.0).map_err(|cause| Error::file(&path, cause))?;
            evidence.inventory_files.push(path);
        }
        if let Some(gauge) = gauge {
            gauge.fetch(&self.gauge, evidence.has_machine_approver(), gathered, source).await?;
            evidence.gauge = gauge.claim(gathered);
        }
        Ok(evidence)
    }
}

fn read_inventories(flags: &InventoryFlags) -> Result<Vec<(String, String)>, Error> {
    let read = |path: &std::path::PathBuf| {
        let text = triage::read_text(path)?;
        parse_inventory(&text).map_err(|cause| Error::file(path, cause))?;
        Ok((path.display().to_string(), text))
    };
    flags.expect.iter().map(read).collect()
}

/// The CSRs alone, as they are now: one by its name, or else all.
pub async fn read_csrs(cluster: &Cluster, name: Option<&str>) -> Answer<Csr> {
    cluster.read(name.map_or(Query::list(&kind::CSR), |name| Query::get(&kind::CSR, name))).await
}
