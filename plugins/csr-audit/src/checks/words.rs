//! The words for the model's types, which findings, reports and plans share.

use triage_text::{some_of, time};

use crate::evidence::host::Host;
use crate::evidence::identity::{NODE_PREFIX, NODES_GROUP};
use crate::model::Case;
use crate::model::component::Component;
use crate::model::nodes::{Backing, Claim, Owner};
use crate::model::reason::{Cause, Note, Reason};
use crate::model::reserved::ReservedFor;
use crate::model::signer::{self, Violation};
use triage_health::node::Silence;

/// A reason shows this many names and addresses.
const HOSTS_SHOWN: usize = 6;

/// An Insights archive hides the node of a bootstrap CSR.
pub fn node<'a>(case: &Case<'a>) -> &'a str {
    case.csr.node().unwrap_or("a node")
}

/// The reasons that made the verdict, in one line.
pub fn because(case: &Case) -> String {
    let reasons = case.judgement.deciding().iter().map(|deciding| reason(deciding, case));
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
            format!("{requester} is not in the group {NODES_GROUP}, but every kubelet is")
        }
        Reason::InstallerCertificate => {
            "the requester used the installer's bootstrap certificate. Only the first \
             control-plane hosts of an installation should use it"
                .to_owned()
        }
        Reason::WrongBootstrapGroups(groups) => format!(
            "the requester is the node-bootstrapper, but its groups are not those of its token: \
             {}",
            groups.join(", ")
        ),
        Reason::WrongRequester => {
            let requester = if requester.is_empty() { "an unknown user" } else { requester };
            format!("{requester} may not request a certificate for {node}")
        }
        Reason::InvalidNodeName => format!("{node:?} is not a valid node name"),
        Reason::LocalhostNodeName => format!(
            "any host without a hostname calls itself {node}, so this CSR could come from any of \
             them. Set the hostname, and restart the kubelet"
        ),
        Reason::ReservedNodeName(what) => {
            format!("the node name {node} is {}", reserved(*what))
        }
        Reason::RenewalWithMachine { machine } => format!("{RENEWS}, and has Machine {machine}"),
        Reason::RenewalInInventory => format!("{RENEWS}, and the inventory lists it"),
        Reason::RenewalWithNodeOnly => {
            format!("{RENEWS}, but only its Node shows that it belongs to the cluster")
        }
        Reason::RenewalOfUnlistedNode => {
            format!("{RENEWS}, but no Node, Machine or inventory entry was found for it")
        }
        Reason::NodeReporting => format!(
            "Node {node} is reporting, so its kubelet has a certificate and needs no bootstrap \
             CSR"
        ),
        Reason::NodeReportedAfterFiling => format!(
            "Node {node} renewed its Lease after this CSR was created, so it already had a \
             certificate"
        ),
        Reason::NodeSilent(how) => format!(
            "Node {node} has stopped reporting ({}). Its certificate has probably expired",
            silence(*how)
        ),
        Reason::LivenessUnknown => {
            format!("Node {node} exists, but it is unknown whether it is reporting")
        }
        Reason::NodeNameTaken(by) => format!("the name {node} belongs to {}", owner(by)),
        Reason::NodesUnknown => {
            format!("it is unknown whether Node {node} exists. It may be a healthy node")
        }
        Reason::NewMachine { machine } => {
            format!("Machine {machine} has this node name, and has no Node yet")
        }
        Reason::NewInInventory => format!("the inventory lists {node}, which has no Node yet"),
        Reason::NodeDeleted { machine } => {
            format!("Machine {machine} was linked to Node {node}, which was deleted")
        }
        Reason::UnlistedNode => format!("no Machine or inventory entry was found for {node}"),
        Reason::RetiredMachine { machine, has_failed } => format!(
            "Machine {machine} has this node name, but it {}, so it proves nothing",
            if *has_failed { "has failed" } else { "is being deleted" }
        ),
        Reason::Hidden if case.csr.is_anonymous => {
            "an Insights archive hides the subject and the names of a CSR".to_owned()
        }
        Reason::Hidden => "the requester's name is obfuscated in the input".to_owned(),
        Reason::Note(Note::NearMatch(listed), _) => format!(
            "the inventory lists {listed}, which is not the same name. If it is the same host, \
             list it as {node}"
        ),
        Reason::Note(Note::EgressIp { ip, kind, name }, _) => format!(
            "{ip} is an egress IP ({kind} {name}), which can move to another node. Set the \
             kubelet's --node-ip, so that it asks only for its own address"
        ),
        Reason::Hosts(backing, all) => hosts(backing, all, node),
        Reason::Invalid(broken) => violation(broken),
        Reason::NotFromKubelet(sender) => {
            let (name, approver) = component(*sender);
            format!("not a kubelet CSR ({name}): {approver}")
        }
        Reason::PowerfulGroup(_, group) => {
            format!(
                "be careful: it asks for the user {} in the group {group}",
                case.csr.common_name()
            )
        }
    }
}

fn hosts(backing: &Backing, hosts: &[Host], node: &str) -> String {
    let names = some_of(&Vec::from_iter(hosts.iter().map(Host::to_string)), HOSTS_SHOWN);
    match backing {
        Backing::Machine(machine) => format!("Machine {machine} lists {names}"),
        Backing::Inventory => format!("the inventory lists {names}"),
        Backing::Node => {
            format!("only the Node lists {names}, and the kubelet writes that list itself")
        }
        Backing::Nothing => format!("no Node, Machine or inventory entry was found with {names}"),
        Backing::Hidden => {
            format!(
                "the node's addresses are obfuscated in the input, so {names} cannot be compared"
            )
        }
        Backing::IpAsName => {
            format!("it asks for {names} as a DNS name, but no Machine or Node lists it as one")
        }
        Backing::Unlisted => {
            format!(
                "Node {node} does not list {names}, and a kubelet asks only for the \
                addresses of its Node"
            )
        }
        Backing::Reserved(what) => format!("it asks for {names}, which is {}", reserved(*what)),
        Backing::Another(by) => format!("it asks for {names}, which belongs to {}", owner(by)),
    }
}

fn violation(violation: &Violation) -> String {
    match violation {
        Violation::Undecodable(why) => format!("the CSR cannot be decoded: {why}"),
        Violation::WrongSignature => {
            "the CSR has a wrong signature, so it was changed after it was signed".to_owned()
        }
        Violation::Organizations(given) => {
            format!("the signer requires {NODES_GROUP} as the only organization, not {given:?}")
        }
        Violation::NoHost => "the signer requires a DNS name or an IP address".to_owned(),
        Violation::HostInClient(host) => {
            format!(
                "the signer allows no DNS name or IP address in a client CSR, but this one \
                has {host}"
            )
        }
        Violation::EmailOrUri(name) => {
            format!("the signer allows no email address or URI, but this CSR has {name}")
        }
        Violation::Usages { given, cert, needs_encipherment } => format!(
            "the signer requires the usages digital signature, {} and {}, not {given:?}",
            signer::purpose(*cert),
            if *needs_encipherment { "key encipherment" } else { "optionally key encipherment" }
        ),
        Violation::CommonName(name) => {
            format!(
                "the signer requires a common name that starts with {NODE_PREFIX}, not {name:?}"
            )
        }
    }
}

fn reserved(what: ReservedFor) -> &'static str {
    match what {
        ReservedFor::IngressName => "in the ingress domain",
        ReservedFor::ServiceName => "a Service name",
        ReservedFor::Wildcard => "a wildcard",
        ReservedFor::ServiceNetwork => "in the service network",
        ReservedFor::ApiName => "the API server's name",
        ReservedFor::ApiIp => "the API virtual IP",
        ReservedFor::IngressIp => "the ingress virtual IP",
        ReservedFor::Localhost => "local to each host",
    }
}

fn owner(owner: &Owner) -> String {
    let node = owner.node.unwrap_or_default();
    match owner.claim {
        Claim::NodeName | Claim::NodeAddress => format!("node {node}"),
        Claim::Inventory => format!("node {node} in the inventory"),
        Claim::Machine(machine) if owner.node.is_none() => format!("Machine {machine}"),
        Claim::Machine(machine) => format!("node {node} (Machine {machine})"),
    }
}

pub fn silence(silence: Silence) -> String {
    match silence {
        Silence::Ready(None) => "Ready is Unknown".to_owned(),
        Silence::Ready(Some(since)) => format!("Ready is Unknown since {}", time(since)),
        Silence::Heartbeat(at) => format!("its last heartbeat was at {}", time(at)),
        Silence::Lease(at) => format!("its Lease was last renewed at {}", time(at)),
    }
}

/// Its name, and who approves its CSRs.
pub fn component(component: Component) -> (&'static str, &'static str) {
    const NETWORK: &str = "the approver in openshift-network-node-identity approves it";
    match component {
        Component::OvnIpsec => ("OVN IPsec", "the network operator approves it"),
        Component::HyperShift => {
            ("HyperShift", "the PKI operator of the hosted control plane approves it")
        }
        Component::Ovn => ("OVN", NETWORK),
        Component::Multus => ("Multus", NETWORK),
        Component::Monitoring => ("monitoring", "cluster-policy-controller approves it"),
        Component::Authentication => ("authentication", "the authentication operator approves it"),
        Component::Acm => ("ACM", "the hub or its admin approves it"),
        Component::ApiClient => ("API client", "an admin approves it"),
        Component::Unknown => ("another signer", "the owner of that signer approves it"),
    }
}

/// For a table's cell.
pub fn basis(cause: Cause) -> &'static str {
    match cause {
        Cause::Machine => "Machine",
        Cause::Inventory => "inventory",
        Cause::NodeOnly => "Node only",
        Cause::NodeSilent => "not reporting",
        Cause::NodeDeleted => "Node deleted",
        Cause::NoEvidence => "no evidence",
        Cause::NodeUnknown => "Node unknown",
        Cause::Installer => "installer",
        Cause::MachineRetired => "Machine unusable",
        Cause::Hidden => "names hidden",
        Cause::WrongRequester => "wrong requester",
        Cause::BadName => "bad node name",
        Cause::Reserved => "reserved name",
        Cause::AnothersName => "other node's name",
        Cause::Unlisted => "not on Node",
        Cause::NodeReporting => "node reporting",
        Cause::Invalid => "signer refuses",
        Cause::Component(sender) => component(sender).0,
    }
}
