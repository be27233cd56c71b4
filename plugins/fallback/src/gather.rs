//! The only reader: each operator's resource and Deployment, its pods and its revisions' ConfigMaps.

use triage_client::cluster::Cluster;
use triage_client::{Answer, Error, Gathered, Missing, Needs};
use triage_health::object::{StaticPodOperator, Topology};
use triage_plugin::Source;

use crate::catalogue::Operand;
use crate::evidence::revision::Revisions;
use crate::evidence::{Evidence, Platform};
use crate::needs;

#[derive(Debug, Clone)]
pub struct Gather {
    pub operands: Vec<Operand>,
    pub depth: Depth,
    /// Reads the operator's resource once more at the end. Then the least time passes between
    /// that version and a write that is pinned to it.
    pub operator_last: bool,
}

/// Which of the revisions' ConfigMaps to read.
#[derive(Debug, Clone, Copy)]
pub enum Depth {
    None,
    /// All but certificate bundles and kubeconfigs, which are most of the bytes. A revision's
    /// reason still tells that they changed.
    Settings,
    All,
}

impl Depth {
    fn wanted(self) -> Option<fn(&str) -> bool> {
        match self {
            Self::None => None,
            Self::Settings => Some(needs::is_setting),
            Self::All => Some(needs::is_revision_copy),
        }
    }
}

impl Gather {
    /// `None` is all four operands.
    pub fn new(operand: Option<Operand>, depth: Depth) -> Self {
        let operands = operand.map_or(Operand::ALL.to_vec(), |operand| vec![operand]);
        Self { operands, depth, operator_last: false }
    }
}

impl triage_plugin::Gather for Gather {
    type Evidence = Vec<Evidence>;

    fn needs(&self, needs: &mut Needs) {
        let wanted = self.depth.wanted();
        for &operand in &self.operands {
            needs.add_all(&[&needs::operator(operand), &needs::pods(operand)]);
            if let Some(wanted) = wanted {
                needs.add_all(&[&needs::revisions(operand, wanted), &needs::deployment(operand)]);
            }
        }
        if wanted.is_some() {
            needs.add_all(&[&needs::INFRASTRUCTURE, &needs::SYSTEM_PODS]);
        }
    }

    async fn take(&self, gathered: &mut Gathered, _: &Source) -> Result<Vec<Evidence>, Error> {
        let mut all = Vec::new();
        for &operand in &self.operands {
            let mut operator = gathered.objects(&needs::operator(operand));
            if let Some(cluster) = gathered.cluster().filter(|_| self.operator_last) {
                operator = read_operator(&cluster, operand).await;
            }
            let revisions = Revisions::new(
                self.depth
                    .wanted()
                    .map(|wanted| gathered.objects(&needs::revisions(operand, wanted)))
                    .unwrap_or_default(),
            );
            let pods = gathered.objects(&needs::pods(operand));
            let deployment = gathered.objects_if_needed(&needs::deployment(operand));
            all.push(Evidence { operand, operator, deployment, pods, revisions, platform: None });
        }
        if self.depth.wanted().is_some() && all.iter().all(|it| it.resource().is_err()) {
            let platform = platform(&all, gathered);
            all.iter_mut().for_each(|evidence| evidence.platform = platform);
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
    let is_unserved = |it: &Evidence| matches!(it.operator.missing(), Some(Missing::NotServed(_)));
    let has_system_pods = !gathered.objects(&needs::SYSTEM_PODS).known().is_empty()
        && all.iter().all(|evidence| evidence.operator.first().is_none());
    (all.iter().all(is_unserved) || has_system_pods).then_some(Platform::PlainKubernetes)
}

/// The operator's resource alone, as it is now.
pub async fn read_operator(cluster: &Cluster, operand: Operand) -> Answer<StaticPodOperator> {
    cluster.read(needs::operator(operand).query()).await
}
