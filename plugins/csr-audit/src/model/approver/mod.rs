//! What OpenShift's machine approver does with a CSR, rule by rule, in its own order.

mod rule;

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
pub use rule::{Action, Fact, Rule, Ruling};
use serde::Deserialize;
use triage_health::object::AddressKind;

use super::backlog::{CLOCK_SKEW, Counting};
use super::nodes::{NodeIndex, Presence};
use super::platform::Platform;
use super::signer;
use crate::catalogue::KubeletCert;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::host::is_ip;
use crate::evidence::identity::{NODE_PREFIX, NODES_GROUP};
use crate::evidence::objects::Machine;
use crate::evidence::pkcs10::Pkcs10;
use triage_health::node::STALE_AFTER;

/// A Machine's first CSR must come within this long of its creation.
pub const JOIN_WINDOW: SignedDuration = SignedDuration::from_hours(2);

pub struct Approver<'n, 'a> {
    nodes: &'n NodeIndex<'a>,
    platform: Platform,
    /// It takes the first Machine that matches, and reads only the Machine API's.
    by_node: HashMap<&'a str, &'a Machine>,
    by_internal_dns: HashMap<String, &'a Machine>,
    has_every_machine: bool,
    is_client_flow_disabled: bool,
    is_halted: bool,
    pub down_since: Option<Timestamp>,
}

impl<'n, 'a> Approver<'n, 'a> {
    pub fn new(
        evidence: &'a Evidence,
        nodes: &'n NodeIndex<'a>,
        platform: Platform,
        is_halted: bool,
        collected: Timestamp,
    ) -> Self {
        let renewed = evidence.approver_lease.first().and_then(|lease| lease.spec.renew_time);
        let mut approver = Self {
            nodes,
            platform,
            by_node: HashMap::new(),
            by_internal_dns: HashMap::new(),
            has_every_machine: evidence.machines.all().is_some() && !nodes.has_hidden_names,
            is_client_flow_disabled: is_client_flow_disabled(evidence),
            is_halted,
            down_since: renewed.filter(|at| collected.duration_since(*at) > STALE_AFTER),
        };
        for machine in evidence.machines.known() {
            if let Some(node) = machine.node() {
                approver.by_node.entry(node).or_insert(machine);
            }
            for address in
                machine.status.addresses.iter().filter(|own| own.kind == AddressKind::InternalDns)
            {
                let name = approver.client_spelling(approver.without_dot(&address.address));
                approver.by_internal_dns.entry(name).or_insert(machine);
            }
        }
        approver
    }

    /// From 4.14 a Machine's name may end in a dot, and the client flow ignores case.
    fn without_dot<'t>(&self, name: &'t str) -> &'t str {
        if self.platform.is_before(14) { name } else { name.strip_suffix('.').unwrap_or(name) }
    }

    fn client_spelling(&self, name: &str) -> String {
        if self.platform.is_before(14) { name.to_owned() } else { name.to_lowercase() }
    }

    pub fn rule_on(&self, csr: &Csr) -> Ruling<'a> {
        // Before 4.16 it looks at every CSR, whatever the signer.
        let is_handled = self.platform.is_before(16) || Counting::Kubelets.covers(csr);
        match self.platform {
            Platform::Kubernetes => return Rule::NoApprover.into(),
            _ if !is_handled => return Rule::NotHandled.into(),
            Platform::Hosted => return Rule::Hosted.into(),
            Platform::Unknown => return Rule::PlatformUnknown.into(),
            Platform::OpenShift { .. } => {}
        }
        match self.check(csr) {
            Err(_) if csr.kubelet_cert().is_none() => Rule::NotHandled.into(),
            Err(ruling) => ruling,
            Ok(()) if self.is_halted => Rule::Halted.into(),
            Ok(()) => match self.down_since {
                Some(at) => Rule::Down.with(Fact::LeaseRenewed(at)),
                None => Rule::Passes.into(),
            },
        }
    }

    fn check(&self, csr: &Csr) -> Result<(), Ruling<'a>> {
        if csr.is_anonymous || self.nodes.is_hidden(&csr.requester) {
            return Err(Rule::EvidenceMissing.with(Fact::Hidden));
        }
        let request = csr.request.as_ref().map_err(|_| Rule::Undecodable)?;
        if self.is_client_flow(csr, request) {
            self.client_flow(csr, request)
        } else {
            self.serving_flow(csr, request)
        }
    }

    /// The content picks the flow, not the signer. A URI goes unnoticed.
    fn is_client_flow(&self, csr: &Csr, request: &Pkcs10) -> bool {
        request.organizations == [NODES_GROUP]
            && request.hosts().next().is_none()
            && request.emails.is_empty()
            && signer::has_usages_for(csr, KubeletCert::Client, self.platform.is_before(13))
            && request.common_name.starts_with(NODE_PREFIX)
    }

    fn client_flow(&self, csr: &Csr, request: &Pkcs10) -> Result<(), Ruling<'a>> {
        let node = request.common_name.strip_prefix(NODE_PREFIX).unwrap_or_default();
        require(!self.is_client_flow_disabled, Rule::ClientFlowDisabled)?;
        require(csr.is_from_openshift_bootstrapper() && !node.is_empty(), Rule::NotBootstrapper)?;
        let presence = self.nodes.presence(node);
        require(!matches!(presence, Presence::Exists(_)), Rule::NodeExists)?;

        let Some(machine) = self.by_internal_dns.get(&self.client_spelling(node)) else {
            return Err(self.no_machine(node, Rule::NoMachine, Rule::NoInternalDns));
        };
        if let Some(linked) = machine.node() {
            // It refuses either way, and most likely at the rule before.
            let may_exist = linked == node && matches!(presence, Presence::Unknown);
            let rule = if may_exist { Rule::NodeExists } else { Rule::MachineLinked };
            return Err(rule.with(Fact::Linked { machine: machine.name(), node: linked }));
        }
        let (Some(made), Some(filed)) = (machine.metadata.creation_timestamp, csr.created()) else {
            return Err(Rule::EvidenceMissing.with(Fact::NoCreationTime));
        };
        let (delay, machine) = (filed.duration_since(made), machine.name());
        if delay <= -CLOCK_SKEW {
            return Err(Rule::BeforeMachine.with(Fact::FiledEarly { machine, by: -delay }));
        }
        if delay >= JOIN_WINDOW {
            let at = made.checked_add(JOIN_WINDOW).unwrap_or(filed);
            return Err(Rule::WindowClosed.with(Fact::WindowClosed { machine, at }));
        }
        match presence {
            Presence::Unknown => Err(Rule::EvidenceMissing.with(Fact::NodesUnknown)),
            _ => Ok(()),
        }
    }

    /// Looser than the signer: what passes here can still end as Failed.
    fn serving_flow(&self, csr: &Csr, request: &Pkcs10) -> Result<(), Ruling<'a>> {
        let malformed = if csr.kubelet_cert() == Some(KubeletCert::Client) {
            Rule::MalformedClient
        } else {
            Rule::MalformedServing
        };
        let node = csr
            .requester
            .strip_prefix(NODE_PREFIX)
            .filter(|node| !node.is_empty())
            .ok_or(malformed)?;
        let has_usages = if self.platform.is_before(13) {
            signer::has_usages_for(csr, KubeletCert::Serving, true)
        } else {
            csr.usages.len() <= 3
                && csr.has_usage("digital signature")
                && csr.has_usage("server auth")
        };
        let is_well_formed = csr.has_group(NODES_GROUP)
            && csr.has_group("system:authenticated")
            && has_usages
            && request.common_name == csr.requester
            && request.organizations.iter().any(|group| group == NODES_GROUP);
        require(is_well_formed, malformed)?;

        let Some(machine) = self.by_node.get(node) else {
            return Err(self.no_machine(node, Rule::NoLinkedMachine, Rule::NoLinkedMachine));
        };
        let names = request.dns_names.iter().filter(|name| !self.has_name(machine, name)).cloned();
        let ips =
            request.ip_addresses.iter().map(ToString::to_string).filter(|ip| !has_ip(machine, ip));
        let lacking: Vec<String> = names.chain(ips).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        if machine.status.addresses.iter().any(|own| self.nodes.is_hidden(&own.address)) {
            return Err(Rule::EvidenceMissing.with(Fact::Hidden));
        }
        Err(Rule::NotOnMachine.with(Fact::Lacks { machine: machine.name(), hosts: lacking }))
    }

    /// From 4.11 the serving flow ignores case.
    fn has_name(&self, machine: &Machine, name: &str) -> bool {
        let ignores_case = !self.platform.is_before(11);
        let is_same = |own: &str| own == name || (ignores_case && own.eq_ignore_ascii_case(name));
        name.is_empty() || machine.host_names().any(|own| is_same(self.without_dot(own)))
    }

    /// `near_miss` is for a Machine that matches the node, but not in the way that the approver
    /// needs.
    fn no_machine(&self, node: &str, rule: Rule, near_miss: Rule) -> Ruling<'a> {
        if !self.has_every_machine {
            return Rule::EvidenceMissing.with(Fact::MachinesUnknown);
        }
        match self.nodes.machines_of(node).first().copied().or(self.nodes.retired_machine(node)) {
            Some(machine) if machine.spec.cluster_name.is_some() => {
                rule.with(Fact::OfClusterApi { machine: machine.name() })
            }
            Some(machine) => near_miss.with(Fact::NearMiss { machine: machine.name() }),
            None => rule.into(),
        }
    }
}

/// Addresses compare as text, so a Machine's IPv6 address must be in its shortest form.
fn has_ip(machine: &Machine, ip: &str) -> bool {
    machine.status.addresses.iter().any(|own| is_ip(own) && own.address == ip)
}

fn require(holds: bool, otherwise: Rule) -> Result<(), Ruling<'static>> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Like the approver, this takes a missing or malformed configuration as the default one.
fn is_client_flow_disabled(evidence: &Evidence) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Config {
        node_client_cert: Flow,
    }
    #[derive(Deserialize)]
    struct Flow {
        disabled: bool,
    }
    let file = evidence.approver_config.first().and_then(|map| map.data.get("config.yaml"));
    let configs =
        file.and_then(|file| triage_client::parse_yaml::<Config>(file).ok()).unwrap_or_default();
    configs.first().is_some_and(|config| config.node_client_cert.disabled)
}
