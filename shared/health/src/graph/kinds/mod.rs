//! The slim shapes that the graph is made from, one file a kind.
//!
//! They are not those of [`crate::object`]. `--save` stores each field of a shape, and these must
//! hold no environment variable, argument or annotation.

mod add_on;
mod api_service;
mod claim;
mod event;
mod hosted;
mod meta;
mod namespace;
mod operator;
mod pod;
mod route;
mod service;
mod taint;
mod webhook;
mod workload;

pub use add_on::{AddOn, AddOnPhase};
pub use api_service::ApiService;
pub use claim::{Claim, ClaimPhase};
pub use event::Event;
pub use hosted::HostedCluster;
pub use meta::{Conditions, Meta, ServiceName};
pub use namespace::Namespace;
pub use operator::Operator;
pub use pod::{Container, ContainerStatus, Exit, Pod};
pub use route::Route;
pub use service::{EndpointSlice, Endpoints, Service};
pub use taint::{NodeTaints, Taint};
pub use webhook::{Webhook, WebhookConfiguration};
pub use workload::Workload;
