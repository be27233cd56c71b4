//! Reads the CSRs, the objects that they are judged by, the inventories and the gauge.

mod expiry;
mod gauge;
mod monitoring;
mod probe;

pub use expiry::GatherExpiry;
pub use gauge::GaugeSource;
use rayon::prelude::*;
use triage_client::Whole;
use triage_client::cluster::Cluster;
use triage_client::{Answer, Error, Gathered, Needs, Origin, Query, kind};
use triage_plugin::{CheckList, Source};

use crate::args::InventoryFlags;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::inventory::parse_inventory;
use crate::{checks, needs};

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

impl triage_plugin::Gather for Gather {
    type Evidence = Evidence;

    fn checks(&self) -> Option<&'static dyn CheckList> {
        Some(&checks::CHECKS)
    }

    fn needs(&self, needs: &mut Needs) {
        needs.add_all(needs::OUTSIDE_CHECKS);
        // A write takes the same `-f` inputs as an inspection, though it reads no gauge from them.
        if self.is_for_write {
            needs.leave_out(&needs::CSRS);
            needs.leave_out(&needs::APPROVER_DEPLOYMENT);
            needs.add(&needs::WHOLE_CSRS);
        }
    }

    async fn take(&self, gathered: &mut Gathered, source: &Source) -> Result<Evidence, Error> {
        let keep_json = |Whole { object, json }: Whole<Csr>| Csr {
            json: (object.is_pending() && !object.is_anonymous).then_some(json),
            ..object
        };
        let csrs = if self.is_for_write {
            gathered.objects(&needs::WHOLE_CSRS).map(keep_json)
        } else {
            gathered.objects(&needs::CSRS)
        };
        let mut evidence = Evidence {
            csrs: csrs.map_all(|csrs| self.check_signatures(csrs, source.is_live())),
            nodes: gathered.objects(&needs::NODES),
            node_leases: gathered.objects(&needs::NODE_LEASES),
            machines: gathered.objects(&needs::MACHINES),
            cluster_api_machines: gathered.objects(&needs::CLUSTER_API_MACHINES),
            version: gathered.objects(&needs::VERSION),
            infrastructure: gathered.objects(&needs::INFRASTRUCTURE),
            network: gathered.objects(&needs::NETWORK),
            ingress: gathered.objects(&needs::INGRESS),
            api_service: gathered.objects(&needs::API_SERVICE),
            service_cidrs: gathered.objects(&needs::SERVICE_CIDRS),
            approver_config: gathered.objects(&needs::APPROVER_CONFIG),
            approver_lease: gathered.objects(&needs::APPROVER_LEASE),
            approver_deployment: gathered.objects_if_needed(&needs::APPROVER_DEPLOYMENT),
            signer_lease: gathered.objects(&needs::SIGNER_LEASE),
            egress: [&needs::EGRESS_IPS, &needs::HOST_SUBNETS]
                .into_iter()
                .flat_map(|need| gathered.objects(need).into_known())
                .collect(),
            is_from_files: !source.is_live(),
            ..Evidence::default()
        };
        for (path, text) in &self.inventories {
            gathered.supply(&needs::INVENTORY, Origin::named(path), Ok(text));
        }
        for file in gathered.texts(&needs::INVENTORY).into_known() {
            let path = file.origin.name;
            evidence.inventory.read(&file.content.0).map_err(|cause| Error::file(&path, cause))?;
            evidence.inventory_files.push(path);
        }
        if !self.is_for_write {
            gauge::fetch(&self.gauge, evidence.has_machine_approver(), gathered, source).await?;
            evidence.gauge = gauge::claim(gathered);
        }
        Ok(evidence)
    }
}

fn read_inventories(flags: &InventoryFlags) -> Result<Vec<(String, String)>, Error> {
    let read = |path: &std::path::PathBuf| {
        let text = triage_client::read_text(path)?;
        parse_inventory(&text).map_err(|cause| Error::file(path, cause))?;
        Ok((path.display().to_string(), text))
    };
    flags.expect.iter().map(read).collect()
}

/// The CSRs alone, as they are now: one by its name, or else all.
pub async fn read_csrs(cluster: &Cluster, name: Option<&str>) -> Answer<Csr> {
    cluster.read(name.map_or(Query::list(&kind::CSR), |name| Query::get(&kind::CSR, name))).await
}
