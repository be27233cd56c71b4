//! What the audit's checks look at, and what they share.

use triage_client::SourceKind;
use triage_health::{Finding, Subject};
use triage_plugin::{Context, Model};

use super::advice::Suggestions;
use crate::args::Filter;
use crate::model::denial::{self, Denial};
use crate::model::{Audit, Case};

/// These do not hold the Leases of the nodes or of the signer.
pub const DUMPS_WITHOUT_LEASES: &[SourceKind] =
    &[SourceKind::MustGather, SourceKind::Insights, SourceKind::Talos];

/// An audit, and the part of it that the user asked about.
pub struct Scope<'a> {
    pub audit: &'a Audit<'a>,
    pub filter: &'a Filter,
    /// The CSRs that pass the filter.
    pub shown: Vec<&'a Case<'a>>,
    /// Of all nodes.
    pub denials: Vec<Denial<'a, 'a>>,
    pub suggest: Suggestions<'a>,
}

impl Model for Scope<'static> {
    type Of<'a> = Scope<'a>;
}

impl<'a> Scope<'a> {
    pub fn new(audit: &'a Audit<'a>, filter: &'a Filter, context: &'a Context) -> Self {
        Self {
            audit,
            filter,
            shown: audit.cases.iter().filter(|case| case.passes(filter)).collect(),
            denials: denial::denials(audit),
            suggest: Suggestions::new(&context.commands, audit),
        }
    }

    /// Whether findings about this node are wanted, beside those about its CSRs.
    pub fn shows_node(&self, name: &str) -> bool {
        let nodes = &self.filter.nodes;
        !self.filter.picks_requests() && (nodes.is_empty() || nodes.iter().any(|node| node == name))
    }
}

/// The subject is the node that the CSR names, if it names one.
pub fn of_csr(mut finding: Finding, case: &Case) -> Finding {
    finding.links.subject = case.csr.node().map(|node| Subject::Node(node.to_owned()));
    finding
}

pub fn about_csr(mut finding: Finding, case: &Case, headline: String) -> Finding {
    finding.links.headline = Some(headline);
    of_csr(finding, case)
}
