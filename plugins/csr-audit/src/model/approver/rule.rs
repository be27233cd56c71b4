//! The machine approver's rules.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

/// What OpenShift's machine approver does with a CSR.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Its rules pass.
    Approves,
    /// One of its rules fails, so it leaves the CSR pending.
    Refuses,
    /// It does not look at the CSR.
    Ignores,
    /// The evidence does not show it.
    Unknown,
}

/// The rule that decides what the approver does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Passes,
    Down,
    Halted,
    NotHandled,
    NoApprover,
    Hosted,
    PlatformUnknown,
    EvidenceMissing,
    Undecodable,
    ClientFlowDisabled,
    NotBootstrapper,
    MalformedClient,
    NodeExists,
    NoMachine,
    NoInternalDns,
    MachineLinked,
    BeforeMachine,
    WindowClosed,
    MalformedServing,
    NoLinkedMachine,
    NotOnMachine,
}

#[derive(Debug, Clone)]
pub struct Ruling<'a> {
    pub rule: Rule,
    pub fact: Option<Fact<'a>>,
}

/// What made a rule apply. `machine` is a Machine's name.
#[derive(Debug, Clone)]
pub enum Fact<'a> {
    LeaseRenewed(Timestamp),
    Linked { machine: &'a str, node: &'a str },
    NoCreationTime,
    FiledEarly { machine: &'a str, by: SignedDuration },
    WindowClosed { machine: &'a str, at: Timestamp },
    NodesUnknown,
    MachinesUnknown,
    Hidden,
    Lacks { machine: &'a str, hosts: Vec<String> },
    OfClusterApi { machine: &'a str },
    NearMiss { machine: &'a str },
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Approves => "approves",
            Self::Refuses => "refuses",
            Self::Ignores => "ignores",
            Self::Unknown => "unknown",
        }
    }
}

impl Rule {
    pub(super) fn with(self, fact: Fact) -> Ruling {
        Ruling { rule: self, fact: Some(fact) }
    }

    pub fn action(self) -> Action {
        match self {
            Self::Passes | Self::Down => Action::Approves,
            Self::Halted | Self::NotHandled | Self::NoApprover => Action::Ignores,
            Self::Hosted | Self::PlatformUnknown | Self::EvidenceMissing => Action::Unknown,
            _ => Action::Refuses,
        }
    }
}

impl From<Rule> for Ruling<'_> {
    fn from(rule: Rule) -> Self {
        Self { rule, fact: None }
    }
}
