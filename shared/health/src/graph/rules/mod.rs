//! One rule for each kind: whether an object is unwell, why, and what it may suffer from.

mod add_on;
mod ailment;
mod api_service;
mod claim;
mod crash;
mod creating;
mod hints;
mod hosted;
mod image;
mod namespace;
mod node;
mod not_created;
mod operator;
mod pod;
mod route;
mod route_path;
mod schedule;
mod service;
mod static_pod;
mod step;
mod version;
mod webhook;
mod workload;

pub use step::{Next, Step, Suspect};

use super::index::Graph;
use super::reference::{Kind, Ref};

/// `None` if the object is well, or if nothing is known of it.
pub fn step(graph: &Graph, object: &Ref) -> Option<Step> {
    match object.kind {
        Kind::Operator => operator::step(graph, object),
        Kind::ClusterVersion => version::step(graph, object),
        Kind::AddOn => add_on::step(graph, object),
        Kind::HostedCluster => hosted::step(graph, object),
        Kind::IngressController => route_path::step(graph, object),
        Kind::Route => route::step(graph, object),
        Kind::Webhook => webhook::step(graph, object),
        Kind::ApiService => api_service::step(graph, object),
        Kind::Namespace => namespace::step(graph, object),
        Kind::Service => service::step(graph, object),
        Kind::Pod => pod::step(graph, object),
        Kind::Claim => claim::step(graph, object),
        Kind::Node => node::step(graph, object),
        Kind::StaticPod if graph.pods_of(object).is_empty() => static_pod::by_log(graph, object),
        Kind::CronJob | Kind::Named(_) => None,
        _ => workload::step(graph, object),
    }
}
