//! The only reader: each operator's resource, its pods and its revisions' ConfigMaps.

use triage::live::Cluster;
use triage::object::ConfigMap;
use triage::{Answer, Context, Missing, Needs, Query, Session, kind};

use crate::message::numbered;
use crate::objects::{Operator, Pod};
use crate::operand::Operand;
use crate::revision::Revisions;

/// What is known of one operand.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub operand: Operand,
    pub operator: Answer<Operator>,
    pub pods: Answer<Pod>,
    pub revisions: Revisions,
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

/// Why an operator's resource gives no answer.
#[derive(Debug, Clone)]
pub struct Gap {
    pub reason: String,
    /// It does not exist, or was not given. Otherwise it exists, or may, and its state is unknown.
    pub is_absent: bool,
}

impl Evidence {
    /// The operator's resource, if it tells the state of any node.
    pub fn resource(&self) -> Result<&Operator, Gap> {
        let resource = self.operand.resource();
        let (reason, is_absent) = match (self.operator.known().first(), &self.operator) {
            (Some(operator), _) if !operator.status.node_statuses.is_empty() => {
                return Ok(operator);
            }
            (_, Answer::Partial(_, caveat)) => (caveat.clone(), false),
            (Some(_), _) => (format!("{resource} has no node in its status"), false),
            (None, Answer::Complete(_)) => (format!("{resource} does not exist"), true),
            (None, Answer::Missing(missing)) => (missing.to_string(), !is_failed_read(missing)),
        };
        Err(Gap { reason, is_absent })
    }

    /// Why a part of it could not be read.
    pub fn failed_read(&self) -> Option<String> {
        let mut missing = [self.operator.missing(), self.pods.missing()].into_iter().flatten();
        (missing.find(|missing| is_failed_read(missing)).map(Missing::to_string)).or(self
            .revisions
            .gap
            .clone()
            .filter(|_| self.revisions.is_unread))
    }
}

/// Whether the evidence may well exist, and a read of it failed.
pub fn is_failed_read(missing: &Missing) -> bool {
    matches!(missing, Missing::Forbidden(_) | Missing::Unreadable(_))
}

fn operator_query(operand: Operand) -> Query {
    Query::get(operand.kind(), "cluster").main()
}

fn is_relevant_pod(name: &str) -> bool {
    name.starts_with("installer-")
        || Operand::ALL.iter().any(|operand| name.starts_with(operand.pod_prefix()))
}

/// A cloud config may hold credentials in any syntax, so it is never read or saved.
fn is_revision_copy(name: &str) -> bool {
    numbered(name).is_some_and(|(base, _)| base != "cloud-config")
}

fn is_setting(name: &str) -> bool {
    let is_bulk = |(base, _): (&str, u32)| {
        ["-ca", "-certs", "-bundle", "-bundles", "kubeconfig"].iter().any(|end| base.ends_with(end))
    };
    is_revision_copy(name) && !numbered(name).is_some_and(is_bulk)
}

pub async fn gather(
    session: &Session,
    operands: &[Operand],
    depth: Depth,
) -> anyhow::Result<(Vec<Evidence>, Context)> {
    let wanted: Option<fn(&str) -> bool> = match depth {
        Depth::None => None,
        Depth::Settings => Some(is_setting),
        Depth::All => Some(is_revision_copy),
    };
    let mut needs = Needs::default();
    let mut keys = Vec::new();
    for &operand in operands {
        let list = |kind| Query::list(kind).in_namespace(&operand.namespace());
        keys.push((
            operand,
            needs.objects::<Operator>(operator_query(operand)),
            needs.objects::<Pod>(list(&kind::POD).names(is_relevant_pod)),
            wanted.map(|wanted| needs.objects::<ConfigMap>(list(&kind::CONFIG_MAP).names(wanted))),
        ));
    }
    let mut gathered = session.gather(needs).await?;
    let evidence = (keys.into_iter())
        .map(|(operand, operator, pods, maps)| Evidence {
            operand,
            operator: gathered.objects(operator),
            pods: gathered.objects(pods),
            revisions: Revisions::new(maps.map(|maps| gathered.objects(maps)).unwrap_or_default()),
        })
        .collect();
    Ok((evidence, gathered.finish()?))
}

/// The operator's resource alone, as it is now.
pub async fn read_operator(cluster: &Cluster, operand: Operand) -> Answer<Operator> {
    cluster.read(operator_query(operand)).await
}
