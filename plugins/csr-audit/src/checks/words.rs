//! The words for the model's types, which findings, reports and plans share.

use triage::text::{some_of, time};

use crate::evidence::csr::{NODE_PREFIX, NODES_GROUP};
use crate::evidence::host::Host;
use crate::model::Case;
use crate::model::component::Component;
use crate::model::liveness::Silence;
use crate::model::nodes::{Backing, Claim, Owner};
use crate::model::reason::{Cause, Reason};
use crate::model::reserved::ReservedFor;
use crate::model::signer::{self, Violation};

/// A reason shows this many names and addresses.
const HOSTS_SHOWN: usize = 6;

/// The reasons that made the verdict, in one line.
pub fn because(case: &Case) -> String {
    let reasons = case.judgement.deciding().iter().map(|it| reason(it, case));
    reasons.collect::<Vec<_>>().join("; ")
}

/// `proven: Machine m0 lists w0`.
pub fn verdict(case: &Case) -> String {
    format!("{}: {}", case.verdict().name(), because(case))
}

pub fn reason(reason: &Reason, case: &Case) -> String {
    const RENEWS: &str = "the node renews its own certificate";
    let (node, requester) = (case.node(), case.csr.requester.as_str());
    match reason {
        Reason::NotInNodesGroup => {
            format!("{requester} is not in the group {NODES_GROUP}, as a kubelet is")
        }
        Reason::InstallerCertificate => {
            "it was filed with the installer's bootstrap certificate, which is meant only for an \
             installation's first control-plane hosts"
                .to_owned()
        }
        Reason::WrongBootstrapGroups(groups) => format!(
            "the node-bootstrapper filed it with groups that its token does not give: {}",
            groups.join(", ")
        ),
        Reason::WrongRequester => {
            let requester = if requester.is_empty() { "an unrecorded user" } else { requester };
            format!("{requester} may not ask in the name of {node}")
        }
        Reason::InvalidNodeName => format!("{node:?} cannot be a node's name"),
        Reason::LocalhostNodeName => format!(
            "{node} is what any host calls itself before its hostname is set, so several can share \
             it and the newest request proves nothing: set the hostname, and restart the kubelet"
        ),
        Reason::ReservedNodeName(what) => {
            format!("the node's name, {node}, is {}", reserved(*what))
        }
        Reason::RenewalWithMachine { machine } => format!("{RENEWS}, and has Machine {machine}"),
        Reason::RenewalInInventory => format!("{RENEWS}, and the inventory lists it"),
        Reason::RenewalWithNodeOnly => format!("{RENEWS}, and only its Node object vouches for it"),
        Reason::RenewalOfUnlistedNode => {
            format!("{RENEWS}, but no Node, Machine or inventory is known to list it")
        }
        Reason::NodeReporting => format!(
            "Node {node} is reporting, so its kubelet has a certificate and would not bootstrap"
        ),
        Reason::NodeReportedAfterFiling => format!(
            "Node {node} renewed its Lease after this was filed, so it had a certificate then"
        ),
        Reason::NodeSilent(how) => format!(
            "Node {node} has stopped reporting ({}): its certificate has probably expired",
            silence(*how)
        ),
        Reason::LivenessUnknown => {
            format!("Node {node} exists, and nothing shows whether it is reporting")
        }
        Reason::NodeNameTaken(by) => format!("the name {node} belongs to {}", owner(by)),
        Reason::NodesUnknown => {
            format!("whether a Node {node} exists is unknown, and it may be a healthy one")
        }
        Reason::NewMachine { machine } => {
            format!("Machine {machine} has this name, and no Node yet")
        }
        Reason::NewInInventory => format!("the inventory lists {node}, which has no Node yet"),
        Reason::NodeDeleted { machine } => {
            format!("Machine {machine} was linked to {node}, whose Node is gone")
        }
        Reason::UnlistedNode => format!("no Machine or inventory is known to vouch for {node}"),
        Reason::Hosts(backing, all) => hosts(backing, all, node),
        Reason::Invalid(it) => violation(it),
        Reason::NotFromKubelet(it) => {
            let (name, approver) = component(*it);
            format!("not a kubelet's request ({name}): {approver}")
        }
        Reason::PowerfulGroup(_, group) => {
            format!("take care: it asks to be {} in {group}", case.csr.common_name())
        }
    }
}

fn hosts(backing: &Backing, hosts: &[Host], node: &str) -> String {
    let names = some_of(&Vec::from_iter(hosts.iter().map(Host::to_string)), HOSTS_SHOWN);
    match backing {
        Backing::Machine(machine) => format!("Machine {machine} lists {names}"),
        Backing::Inventory => format!("the inventory lists {names}"),
        Backing::Node => format!("only the Node, which its kubelet writes, lists {names}"),
        Backing::Nothing => format!("no Node, Machine or inventory is known to list {names}"),
        Backing::Unlisted => {
            format!("a kubelet asks only for its Node's addresses, and {node} lacks {names}")
        }
        Backing::Reserved(what) => format!("it asks for {names}: {}", reserved(*what)),
        Backing::Another(by) => format!("it asks for {names}, held by {}", owner(by)),
    }
}

fn violation(violation: &Violation) -> String {
    match violation {
        Violation::Undecodable(why) => format!("the request cannot be decoded: {why}"),
        Violation::WrongSignature => {
            "the request is not signed by its own key: it was changed after it was made".to_owned()
        }
        Violation::Organizations(given) => {
            format!("the signer wants {NODES_GROUP} as the only organization, not {given:?}")
        }
        Violation::NoHost => "the signer wants a DNS name or an IP address".to_owned(),
        Violation::HostInClient(host) => {
            format!("the signer allows no name in a client certificate, such as {host}")
        }
        Violation::EmailOrUri(name) => {
            format!("the signer allows no email address or URI, such as {name}")
        }
        Violation::Usages { given, cert, needs_encipherment } => format!(
            "the signer wants the usages digital signature, {} and {}, not {given:?}",
            signer::purpose(*cert),
            if *needs_encipherment { "key encipherment" } else { "at most key encipherment" }
        ),
        Violation::CommonName(name) => {
            format!("the signer wants a common name that starts with {NODE_PREFIX}, not {name:?}")
        }
    }
}

fn reserved(what: ReservedFor) -> &'static str {
    match what {
        ReservedFor::IngressName => "a name of the ingress",
        ReservedFor::ServiceName => "a service's name",
        ReservedFor::Wildcard => "a wildcard",
        ReservedFor::ServiceNetwork => "in the service network",
        ReservedFor::ApiName => "the API server's name",
        ReservedFor::ApiIp => "the API's virtual IP",
        ReservedFor::IngressIp => "the ingress's virtual IP",
        ReservedFor::Localhost => "the name of every host for itself",
    }
}

fn owner(owner: &Owner) -> String {
    let node = owner.node.unwrap_or_default();
    match owner.claim {
        Claim::NodeName | Claim::NodeAddress => format!("node {node}"),
        Claim::Inventory => format!("node {node}, says the inventory"),
        Claim::Machine(machine) if owner.node.is_none() => format!("Machine {machine}"),
        Claim::Machine(machine) => format!("node {node} (Machine {machine})"),
    }
}

pub fn silence(silence: Silence) -> String {
    match silence {
        Silence::Ready(status, None) => format!("Ready is {status:?}"),
        Silence::Ready(status, Some(since)) => format!("Ready is {status:?} since {}", time(since)),
        Silence::Lease(at) => format!("its Lease was last renewed at {}", time(at)),
    }
}

/// Its name, and who approves its CSRs.
fn component(component: Component) -> (&'static str, &'static str) {
    const NETWORK: &str = "the approver in openshift-network-node-identity decides";
    match component {
        Component::OvnIpsec => ("OVN IPsec", "the network operator decides"),
        Component::HyperShift => ("HyperShift", "the hosted control plane's PKI operator decides"),
        Component::Ovn => ("OVN", NETWORK),
        Component::Multus => ("Multus", NETWORK),
        Component::Monitoring => ("monitoring", "cluster-policy-controller decides"),
        Component::Authentication => ("authentication", "the authentication operator decides"),
        Component::Acm => ("ACM", "the hub, or its admin, decides"),
        Component::ApiClient => ("API client", "an admin decides"),
        Component::Unknown => ("another signer", "whoever runs its signer decides"),
    }
}

/// For a table's cell.
pub fn basis(cause: Cause) -> &'static str {
    match cause {
        Cause::Machine => "Machine",
        Cause::Inventory => "inventory",
        Cause::NodeOnly => "Node only",
        Cause::NodeSilent => "node silent",
        Cause::NodeDeleted => "Node deleted",
        Cause::NoEvidence => "no evidence",
        Cause::NodeUnknown => "Node unknown",
        Cause::Installer => "installer",
        Cause::WrongRequester => "wrong requester",
        Cause::BadName => "bad node name",
        Cause::Reserved => "reserved name",
        Cause::AnothersName => "another's name",
        Cause::Unlisted => "unlisted name",
        Cause::NodeReporting => "node reporting",
        Cause::Invalid => "signer refuses",
        Cause::Component(it) => component(it).0,
    }
}
