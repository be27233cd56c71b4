//! Why a CSR gets its verdict.

use super::component::Component;
use super::nodes::{Backing, Owner};
use super::reserved::ReservedFor;
use super::signer::Violation;
use crate::catalogue::Verdict;
use crate::evidence::host::Host;
use triage_health::node::Silence;

/// One fact about a CSR. `machine` is a Machine's name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason<'a> {
    // The requester and the node's name, in any CSR of a kubelet.
    NotInNodesGroup,
    InstallerCertificate,
    WrongBootstrapGroups(&'a [String]),
    WrongRequester,
    InvalidNodeName,
    LocalhostNodeName,
    ReservedNodeName(ReservedFor),

    /// The input has an `x` or another stand-in in place of the CSR's names.
    Hidden,

    // The renewal of a client certificate.
    RenewalWithMachine {
        machine: &'a str,
    },
    RenewalInInventory,
    RenewalWithNodeOnly,
    RenewalOfUnlistedNode,

    // A bootstrap CSR.
    NodeReporting,
    NodeReportedAfterFiling,
    NodeSilent(Silence),
    LivenessUnknown,
    NodeNameTaken(Owner<'a>),
    NodesUnknown,
    NewMachine {
        machine: &'a str,
    },
    NewInInventory,
    NodeDeleted {
        machine: &'a str,
    },
    UnlistedNode,
    RetiredMachine {
        machine: &'a str,
        has_failed: bool,
    },

    /// What lists these names and addresses of a serving CSR.
    Hosts(Backing<'a>, Box<[Host]>),

    /// It helps to understand a verdict that has this cause, and does not change it.
    Note(Note<'a>, Cause),

    Invalid(Violation<'a>),
    NotFromKubelet(Component),
    /// It is not a kubelet's CSR, and it asks to be in this powerful group.
    PowerfulGroup(Component, &'a str),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note<'a> {
    /// The inventory lists this name, which differs only by a domain.
    NearMatch(&'a str),
    EgressIp {
        ip: Box<Host>,
        kind: &'static str,
        name: &'a str,
    },
}

impl Reason<'_> {
    pub fn cause(&self) -> Cause {
        match self {
            Self::RenewalWithMachine { .. }
            | Self::NewMachine { .. }
            | Self::Hosts(Backing::Machine(_), _) => Cause::Machine,
            Self::RenewalInInventory
            | Self::NewInInventory
            | Self::Hosts(Backing::Inventory, _) => Cause::Inventory,
            Self::RenewalWithNodeOnly | Self::Hosts(Backing::Node, _) => Cause::NodeOnly,
            Self::NodeSilent(_) => Cause::NodeSilent,
            Self::NodeDeleted { .. } => Cause::NodeDeleted,
            Self::RenewalOfUnlistedNode | Self::UnlistedNode | Self::Hosts(Backing::Nothing, _) => {
                Cause::NoEvidence
            }
            Self::LivenessUnknown | Self::NodesUnknown => Cause::NodeUnknown,
            Self::InstallerCertificate => Cause::Installer,
            Self::RetiredMachine { .. } => Cause::MachineRetired,
            Self::Hidden | Self::Hosts(Backing::Hidden, _) => Cause::Hidden,
            Self::Note(_, cause) => *cause,
            Self::NotInNodesGroup | Self::WrongBootstrapGroups(_) | Self::WrongRequester => {
                Cause::WrongRequester
            }
            Self::InvalidNodeName | Self::LocalhostNodeName => Cause::BadName,
            Self::ReservedNodeName(_) | Self::Hosts(Backing::Reserved(_), _) => Cause::Reserved,
            Self::NodeNameTaken(_) | Self::Hosts(Backing::Another(_), _) => Cause::AnothersName,
            Self::Hosts(Backing::Unlisted | Backing::IpAsName, _) => Cause::Unlisted,
            Self::NodeReporting | Self::NodeReportedAfterFiling => Cause::NodeReporting,
            Self::Invalid(_) => Cause::Invalid,
            Self::NotFromKubelet(component) | Self::PowerfulGroup(component, _) => {
                Cause::Component(*component)
            }
        }
    }
}

/// The kind of a reason, which fixes the verdict that it leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Machine,
    Inventory,
    NodeOnly,
    NodeSilent,
    NodeDeleted,
    NoEvidence,
    NodeUnknown,
    Installer,
    MachineRetired,
    Hidden,
    WrongRequester,
    BadName,
    Reserved,
    AnothersName,
    Unlisted,
    NodeReporting,
    Invalid,
    Component(Component),
}

impl Cause {
    fn verdict(self) -> Verdict {
        match self {
            Self::Machine | Self::Inventory => Verdict::Proven,
            Self::NodeOnly | Self::NodeSilent | Self::NodeDeleted => Verdict::Plausible,
            Self::NoEvidence
            | Self::NodeUnknown
            | Self::Installer
            | Self::MachineRetired
            | Self::Hidden => Verdict::Unproven,
            Self::WrongRequester
            | Self::BadName
            | Self::Reserved
            | Self::AnothersName
            | Self::Unlisted
            | Self::NodeReporting => Verdict::Suspicious,
            Self::Invalid => Verdict::Invalid,
            Self::Component(_) => Verdict::Other,
        }
    }
}

/// The verdict is that of the worst reason.
#[derive(Debug, Clone)]
pub struct Judgement<'a> {
    /// Of the worst reason.
    pub cause: Cause,
    /// Worst first.
    pub reasons: Box<[Reason<'a>]>,
}

impl<'a> Judgement<'a> {
    pub fn new(mut reasons: Vec<Reason<'a>>, notes: Vec<Note<'a>>) -> Self {
        reasons.sort_by_key(|reason| std::cmp::Reverse(reason.cause().verdict()));
        let cause = reasons.first().map_or(Cause::NoEvidence, Reason::cause);
        if cause.verdict() != Verdict::Proven {
            let end = reasons.partition_point(|reason| reason.cause().verdict() == cause.verdict());
            reasons.splice(end..end, notes.into_iter().map(|note| Reason::Note(note, cause)));
        }
        Self { cause, reasons: reasons.into() }
    }

    pub fn verdict(&self) -> Verdict {
        self.cause.verdict()
    }

    /// The reasons that made the verdict.
    pub fn deciding(&self) -> &[Reason<'a>] {
        &self.reasons
            [..self.reasons.partition_point(|reason| reason.cause().verdict() == self.verdict())]
    }

    /// It is suspicious only because it is a bootstrap CSR for a node that reports.
    pub fn is_only_node_reporting(&self) -> bool {
        self.cause == Cause::NodeReporting
            && self.deciding().iter().all(|reason| reason.cause() == self.cause)
    }
}
