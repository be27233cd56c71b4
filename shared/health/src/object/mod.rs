//! Slim shapes of the objects, and parts of objects, that several plugins read.

mod annotations;
mod condition;
mod config_map;
mod deployment;
mod infrastructure;
mod meta;
mod node;
mod pod;
mod static_pod;
mod version;

pub use condition::{Condition, Status};
pub use config_map::ConfigMap;
pub use deployment::{Deployment, DeploymentSpec, DeploymentStatus};
pub use infrastructure::{Infrastructure, InfrastructureStatus, Topology, VirtualIps};
pub use meta::{Meta, Owner};
pub use node::{Address, AddressKind, Node, NodeSpec, NodeStatus, Taint};
pub use pod::{Container, ContainerStatus, Phase, Pod, PodSpec, PodStatus};
pub use static_pod::{NodeRevision, StaticPodOperator, StaticPodSpec, StaticPodStatus};
pub use triage_text::or_default;
pub use version::{
    ClusterOperator, ClusterOperatorStatus, ClusterVersion, ComponentOverride, ConditionalUpdate,
    DesiredUpdate, HistoryEntry, ManagedMeta, OperandVersion, Release, Risk, UpdateState,
    VersionSpec, VersionStatus,
};
