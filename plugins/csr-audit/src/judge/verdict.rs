//! Verdicts, their causes, and the checks of identity that both of a kubelet's requests share.

use schemars::JsonSchema;
use serde::Serialize;

use super::fleet::Fleet;
use super::reserved;
use crate::evidence::csr::{BOOTSTRAPPER, Csr, NODES_GROUP};
use crate::evidence::host::{Host, is_host_name};

/// How far the evidence backs a request, best first.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A Machine or the inventory backs the requester and every name
    Proven,
    /// Only the Node object backs it, or it is the bootstrap request of a node that stopped reporting
    Plausible,
    /// Well formed, with no evidence either way
    #[default]
    Unproven,
    /// It contradicts the evidence
    Suspicious,
    /// The signer would refuse it
    Invalid,
    /// Not a kubelet's request
    Other,
}

impl Verdict {
    pub const ALL: [Self; 6] = [
        Self::Proven,
        Self::Plausible,
        Self::Unproven,
        Self::Suspicious,
        Self::Invalid,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Plausible => "plausible",
            Self::Unproven => "unproven",
            Self::Suspicious => "suspicious",
            Self::Invalid => "invalid",
            Self::Other => "other",
        }
    }

    /// Whether some `--allow` approves it.
    pub fn is_approvable(self) -> bool {
        self <= Self::Unproven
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
    NothingBacks,
    NodeUnknown,
    Installer,
    WrongRequester,
    BadName,
    Reserved,
    AnothersName,
    Unlisted,
    NodeReporting,
    Invalid,
    /// Whose it is.
    Owner(&'static str),
}

impl Cause {
    fn verdict(self) -> Verdict {
        match self {
            Self::Machine | Self::Inventory => Verdict::Proven,
            Self::NodeOnly | Self::NodeSilent | Self::NodeDeleted => Verdict::Plausible,
            Self::NothingBacks | Self::NodeUnknown | Self::Installer => Verdict::Unproven,
            Self::WrongRequester
            | Self::BadName
            | Self::Reserved
            | Self::AnothersName
            | Self::Unlisted
            | Self::NodeReporting => Verdict::Suspicious,
            Self::Invalid => Verdict::Invalid,
            Self::Owner(_) => Verdict::Other,
        }
    }

    /// For a table's cell.
    pub fn label(self) -> &'static str {
        match self {
            Self::Machine => "Machine",
            Self::Inventory => "inventory",
            Self::NodeOnly => "Node only",
            Self::NodeSilent => "node silent",
            Self::NodeDeleted => "Node deleted",
            Self::NothingBacks => "no evidence",
            Self::NodeUnknown => "Node unknown",
            Self::Installer => "installer",
            Self::WrongRequester => "wrong requester",
            Self::BadName => "bad node name",
            Self::Reserved => "reserved name",
            Self::AnothersName => "another's name",
            Self::Unlisted => "unlisted name",
            Self::NodeReporting => "node reporting",
            Self::Invalid => "signer refuses",
            Self::Owner(owner) => owner,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Reason {
    pub cause: Cause,
    pub text: String,
}

/// A verdict is that of its worst reason.
#[derive(Debug, Clone, Default)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Worst first.
    pub reasons: Vec<Reason>,
}

impl Judgement {
    pub(super) fn of(cause: Cause, text: String) -> Self {
        Self { verdict: cause.verdict(), reasons: vec![Reason { cause, text }] }
    }

    pub(super) fn add(&mut self, cause: Cause, text: String) {
        self.reasons.push(Reason { cause, text });
    }

    pub(super) fn settled(mut self) -> Self {
        self.reasons.sort_by_key(|reason| std::cmp::Reverse(reason.cause.verdict()));
        self.reasons.shrink_to_fit();
        self.verdict = self.cause().verdict();
        self
    }

    pub fn cause(&self) -> Cause {
        self.reasons.first().map_or(Cause::NothingBacks, |reason| reason.cause)
    }

    /// The reasons that made the verdict.
    pub fn deciding(&self) -> impl Iterator<Item = &Reason> {
        self.reasons.iter().filter(|reason| reason.cause.verdict() == self.verdict)
    }

    /// Those reasons, in one line.
    pub fn why(&self) -> String {
        self.deciding().map(|reason| reason.text.as_str()).collect::<Vec<_>>().join("; ")
    }
}

/// The signer compares no subject with its requester, and takes any text for a node's name.
pub(super) fn check_identity(judgement: &mut Judgement, csr: &Csr, node: &str, fleet: &Fleet) {
    let requester = &csr.requester;
    if requester == csr.common_name() {
        if !csr.has_group(NODES_GROUP) {
            let text = format!("{requester} is not in the group {NODES_GROUP}, as a kubelet is");
            judgement.add(Cause::WrongRequester, text);
        }
    } else if csr.is_bootstrap() && csr.is_from_installer() {
        let text = "it was filed with the installer's bootstrap certificate, which is meant only for an \
            installation's first control-plane hosts";
        judgement.add(Cause::Installer, text.to_owned());
    } else if requester == BOOTSTRAPPER && !csr.is_from_openshift_bootstrapper() {
        let groups = csr.groups.join(", ");
        let text = format!(
            "the node-bootstrapper filed it with groups that its token does not give: {groups}"
        );
        judgement.add(Cause::WrongRequester, text);
    } else if !csr.is_bootstrap() {
        let requester = if requester.is_empty() { "an unrecorded user" } else { requester };
        judgement
            .add(Cause::WrongRequester, format!("{requester} may not ask in the name of {node}"));
    }

    let host = Host::new(node);
    if !is_host_name(node) {
        judgement.add(Cause::BadName, format!("{node:?} cannot be a node's name"));
    } else if reserved::is_localhost(&host) {
        let text = format!(
            "{node} is what any host calls itself before its hostname is set, so several can share it and the \
             newest request proves nothing: set the hostname, and restart the kubelet"
        );
        judgement.add(Cause::BadName, text);
    } else if let Some(what) = fleet.reserved.describe(&host)
        && fleet.machine_listing(node, &host).is_none()
    {
        judgement.add(Cause::Reserved, format!("the node's name, {node}, is {what}"));
    }
}
