//! The approver's rules, each in words that say what to fix.

use schemars::JsonSchema;
use serde::Serialize;

/// What OpenShift's machine approver does with a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Its rules pass.
    Approves,
    /// One of its rules fails, so it leaves the request pending.
    Refuses,
    /// It does not look at the request.
    Ignores,
    /// The evidence does not tell.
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
pub struct Ruling {
    pub rule: Rule,
    detail: Option<String>,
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
    pub(super) fn with(self, detail: String) -> Ruling {
        Ruling { rule: self, detail: Some(detail) }
    }

    pub fn action(self) -> Action {
        match self {
            Self::Passes | Self::Down => Action::Approves,
            Self::Halted | Self::NotHandled | Self::NoApprover => Action::Ignores,
            Self::Hosted | Self::PlatformUnknown | Self::EvidenceMissing => Action::Unknown,
            _ => Action::Refuses,
        }
    }

    /// Follows the words "the machine approver".
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Passes => {
                "finds nothing wrong. If this stays pending, the approver is down, or skipped it earlier"
            }
            Self::Down => "would approve this, but seems to be down: see its pod",
            Self::Halted => "would approve this, but has halted: prune",
            Self::NotHandled => "does not handle this signer or requester",
            Self::NoApprover => "does not exist here, as this is not OpenShift",
            Self::Hosted => "and the Machines are in the management cluster: look there",
            Self::PlatformUnknown => "may not exist here: nothing shows whether this is OpenShift",
            Self::EvidenceMissing => "decides by evidence that is missing here",
            Self::Undecodable => "cannot decode the request",
            Self::ClientFlowDisabled => {
                "has client requests switched off, by nodeClientCert.disabled in the ConfigMap machine-approver-config"
            }
            Self::NotBootstrapper => {
                "takes client requests only from the node-bootstrapper, with exactly its groups"
            }
            Self::MalformedClient => {
                "takes a client request only with a kubelet's subject and usages, and no names"
            }
            Self::NodeExists => {
                "never approves a bootstrap request for a Node that exists: that takes an admin"
            }
            Self::NoMachine => {
                "finds no Machine with this InternalDNS name. That is normal on user-provisioned hosts"
            }
            Self::NoInternalDns => {
                "needs the node's name as an InternalDNS address of its Machine, spelled the same"
            }
            Self::MachineLinked => {
                "takes one node per Machine: approve by hand, or replace the Machine"
            }
            Self::BeforeMachine => {
                "takes no request that is older than its Machine: wait for the kubelet's next"
            }
            Self::WindowClosed => {
                "takes a first request only within 2 hours of the Machine's creation. This is not clock skew, and \
                 later requests will fail too: approve by hand, or recreate the Machine"
            }
            Self::MalformedServing => {
                "takes a serving request only from the node that it names, with a kubelet's groups, subject and usages"
            }
            Self::NoLinkedMachine => {
                "finds no Machine linked to the node. It would still renew a valid certificate with the same names, \
                 but then this would not be pending"
            }
            Self::NotOnMachine => {
                "needs every name among the Machine's addresses: fix those, or the node's. It would still renew a \
                 valid certificate with the same names, but then this would not be pending"
            }
        }
    }
}

impl From<Rule> for Ruling {
    fn from(rule: Rule) -> Self {
        Self { rule, detail: None }
    }
}

impl std::fmt::Display for Ruling {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the machine approver {}", self.rule.explanation())?;
        self.detail.as_ref().map_or(Ok(()), |detail| write!(f, " ({detail})"))
    }
}
