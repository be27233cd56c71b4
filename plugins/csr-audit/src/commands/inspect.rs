//! The inspection that runs with no subcommand.

use triage_client::Error;
use triage_plugin::{Context, Inspection, Report};

use crate::args::{Filter, InventoryFlags, MetricsFlags};
use crate::evidence::Evidence;
use crate::gather::{Gather, GaugeSource};
use crate::report;

/// The default is as with no flags.
#[derive(Default)]
pub struct Inspect {
    gather: Gather,
    filter: Filter,
}

impl Inspect {
    pub(super) fn new(
        filter: Filter,
        inventory: &InventoryFlags,
        metrics: &MetricsFlags,
    ) -> Result<Self, Error> {
        let gather = Gather::for_inspection(inventory, &filter.names, GaugeSource::new(metrics)?)?;
        Ok(Self { gather, filter })
    }
}

impl Inspection for Inspect {
    type Gather = Gather;
    type Body = report::Inspection;

    fn gather(&self) -> &Gather {
        &self.gather
    }

    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        self.gather.flag_of_one_cluster()
    }

    fn analyse(&self, evidence: Evidence, context: &Context) -> Result<Report<Self::Body>, Error> {
        Ok(report::build(evidence, &self.filter, context))
    }
}
