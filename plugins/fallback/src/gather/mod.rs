//! The only reader: each operator's resource and Deployment, its pods and its revisions' ConfigMaps.

mod node_logs;

use triage_client::cluster::Cluster;
use triage_client::{Answer, Clock, Error, Gathered, Missing, Needs};
use triage_health::object::{ConfigMap, StaticPodOperator, Topology};
use triage_plugin::{CheckList, Source};

use crate::catalogue::Operand;
use crate::checks::CHECKS;
use crate::evidence::revision::Revisions;
use crate::evidence::{Evidence, NodeLogs, Platform};
use crate::needs::{self, EachOperand};

pub struct Gather {
    pub operands: Vec<Operand>,
    pub depth: Depth,
    pub checks: Option<&'static dyn CheckList>,
    /// Reads the operator's resource once more at the end. Then the least time passes between
    /// that version and a write that is pinned to it.
    pub operator_last: bool,
}

/// Which of the revisions' ConfigMaps to read.
#[derive(Debug, Clone, Copy)]
pub enum Depth {
    None,
    Settings,
    All,
}

impl Gather {
    /// `None` is all four operands.
    pub fn new(operand: Option<Operand>, depth: Depth) -> Self {
        let operands = operand.map_or(Operand::ALL.to_vec(), |operand| vec![operand]);
        Self { operands, depth, checks: None, operator_last: false }
    }

    pub fn for_checks(operand: Option<Operand>) -> Self {
        Self { checks: Some(&CHECKS), ..Self::new(operand, Depth::Settings) }
    }

    fn config_maps(&self) -> Option<&'static EachOperand<ConfigMap>> {
        match self.depth {
            Depth::None => None,
            Depth::Settings => Some(&needs::SETTINGS),
            Depth::All => Some(&needs::REVISIONS),
        }
    }

    /// The commands that only list or compare revisions do without the nodes' logs.
    fn reads_node_logs(&self) -> bool {
        matches!(self.depth, Depth::Settings)
    }

    async fn take_one(&self, operand: Operand, gathered: &mut Gathered) -> Evidence {
        let mut operator = gathered.objects(&needs::OPERATORS.of(operand));
        if self.operator_last
            && let Some(cluster) = gathered.cluster()
        {
            operator = read_operator(&cluster, operand).await;
        }
        let maps = self.config_maps().map(|maps| gathered.objects(&maps.of(operand)));
        let revisions = Revisions::new(maps.unwrap_or_default());
        let pods = gathered.objects(&needs::PODS.of(operand));
        let deployment = gathered.objects_if_needed(&needs::DEPLOYMENTS.of(operand));
        let logs = NodeLogs::default();
        Evidence { operand, operator, deployment, pods, revisions, platform: None, logs }
    }
}

impl triage_plugin::Gather for Gather {
    type Evidence = Vec<Evidence>;

    fn checks(&self) -> Option<&'static dyn CheckList> {
        self.checks
    }

    /// Declares anew what the command and `--operand` choose. `--save` keeps this order.
    fn needs(&self, needs: &mut Needs) {
        for need in needs::EVIDENCE {
            needs.leave_out(need);
        }
        for &operand in &self.operands {
            needs.add_all(&[&needs::OPERATORS.of(operand), &needs::PODS.of(operand)]);
            if let Some(maps) = self.config_maps() {
                needs.add_all(&[&maps.of(operand), &needs::DEPLOYMENTS.of(operand)]);
            }
        }
        if self.config_maps().is_some() {
            needs.add_all(&[&needs::INFRASTRUCTURE, &needs::SYSTEM_PODS]);
        }
        if self.reads_node_logs() {
            needs.add_all(&[&needs::JOURNALS, &needs::STARTUP_LOGS]);
        }
    }

    async fn take(&self, gathered: &mut Gathered, source: &Source) -> Result<Vec<Evidence>, Error> {
        let mut all = Vec::new();
        for &operand in &self.operands {
            all.push(self.take_one(operand, gathered).await);
        }
        if self.config_maps().is_some() && all.iter().all(|evidence| evidence.resource().is_err()) {
            let platform = platform(&all, gathered);
            for evidence in &mut all {
                evidence.platform = platform;
            }
        }
        if self.reads_node_logs() {
            let (now, clock) = gathered.as_of(source.now());
            let began = if clock == Clock::Flag { None } else { gathered.collected_from() };
            node_logs::add(&mut all, gathered, began.unwrap_or(now).min(now));
        }
        Ok(all)
    }
}

fn platform(all: &[Evidence], gathered: &mut Gathered) -> Option<Platform> {
    if all.iter().any(|evidence| !evidence.pods.known().is_empty()) {
        return None;
    }
    let infrastructure = gathered.objects(&needs::INFRASTRUCTURE);
    if let Some(found) = infrastructure.first() {
        let is_hosted = found.status.control_plane_topology == Topology::External;
        return is_hosted.then_some(Platform::Hosted);
    }
    let is_unserved =
        |evidence: &Evidence| matches!(evidence.operator.missing(), Some(Missing::NotServed(_)));
    let has_system_pods = !gathered.objects(&needs::SYSTEM_PODS).known().is_empty()
        && all.iter().all(|evidence| evidence.operator.first().is_none());
    (all.iter().all(is_unserved) || has_system_pods).then_some(Platform::PlainKubernetes)
}

/// The operator's resource alone, as it is now.
pub async fn read_operator(cluster: &Cluster, operand: Operand) -> Answer<StaticPodOperator> {
    cluster.read(needs::OPERATORS.of(operand).query()).await
}
