//! The way from a symptom to its cause.

use jiff::Timestamp;

use super::reference::Ref;
use super::want::LogId;
use crate::node::journal::KubeletFault;

/// From a symptom down to the deepest fact that the objects show.
#[derive(Debug, Clone)]
pub struct Chain {
    /// Never empty.
    pub links: Vec<Link>,
    pub cause: Cause,
    /// The place in `links` of what has the cause. It is the last, unless the links go in a circle.
    pub cause_at: usize,
}

/// An object that is unwell.
#[derive(Debug, Clone)]
pub struct Link {
    pub object: Ref,
    /// In a few words: `0 of 2 ready`.
    pub state: String,
    /// What the components wrote.
    pub evidence: Vec<String>,
    pub standing: Standing,
    /// When it became unwell, if that is known.
    pub since: Option<Timestamp>,
    /// No message names it. It is only likely to be the cause of the link before it.
    pub is_inferred: bool,
    /// Of a pod, and of the pods that fail like it: their nodes.
    pub nodes: Vec<String>,
}

/// How much of an object still works.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It serves nothing.
    Down,
    Degraded,
    /// A node that joins, or restarts in its update.
    Excused,
}

/// Why an object is unwell, as far as that object shows.
#[derive(Debug, Clone)]
pub struct Cause {
    pub fault: Fault,
    /// A clause with no full stop: `the Secret tls does not exist`.
    pub why: String,
    /// Waiting will not end it. Other states are also seen in a healthy start.
    pub is_definite: bool,
    /// It is seen for a moment in a healthy cluster, and nothing dates it.
    pub is_passing: bool,
    /// The platform is at fault, whoever meets it. A user can do nothing about it.
    pub is_of_platform: bool,
    pub look: Option<Look>,
}

/// The kinds of cause. One that says more about its workload comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    NodeDown,
    NodePressure,
    NotCreated,
    Image,
    CannotStart,
    OutOfMemory,
    Crash,
    Volume,
    Sandbox,
    Probe,
    Unschedulable,
    Evicted,
    Terminating,
    RoutePath,
    RouteNotAdmitted,
    Webhook,
    ApiService,
    Service,
    AddOn,
    /// Only a HostedCluster's own conditions tell.
    Hosted,
    /// Only the operator's own message tells.
    Operator,
    /// The evidence ends.
    Unknown,
}

/// Where to look next.
#[derive(Debug, Clone)]
pub enum Look {
    Describe(Ref),
    Log(LogId),
    /// A container of this name, with the runtime's own tool.
    OnNode(String),
    /// On this node, at what its kubelet's journal tells of.
    Kubelet(String, KubeletFault),
    /// The object does not exist, so at the one that needs it.
    Above,
}

impl Cause {
    pub fn new(fault: Fault, why: impl Into<String>) -> Self {
        Self {
            fault,
            why: why.into(),
            is_definite: false,
            is_passing: false,
            is_of_platform: false,
            look: None,
        }
    }

    pub fn definite(fault: Fault, why: impl Into<String>) -> Self {
        Self { is_definite: true, ..Self::new(fault, why) }
    }
}

impl Link {
    pub fn new(object: Ref, state: impl Into<String>) -> Self {
        Self {
            object,
            state: state.into(),
            evidence: Vec::new(),
            standing: Standing::Down,
            since: None,
            is_inferred: false,
            nodes: Vec::new(),
        }
    }
}

impl Chain {
    pub fn head(&self) -> &Link {
        &self.links[0]
    }

    /// What has the cause.
    pub fn end(&self) -> &Link {
        &self.links[self.cause_at]
    }
}
