//! The words for what the machine approver does.

use triage_text::{duration, some_of, time};

use crate::model::approver::{Fact, Rule, Ruling};
use crate::model::backlog::Counting;

pub fn ruling(ruling: &Ruling) -> String {
    let fact = ruling.fact.as_ref().map(|known| format!(" ({})", fact(known, ruling.rule)));
    format!("the machine approver {}{}", rule(ruling.rule), fact.unwrap_or_default())
}

fn fact(fact: &Fact, rule: Rule) -> String {
    match fact {
        Fact::LeaseRenewed(at) => format!("its Lease was last renewed at {}", time(*at)),
        Fact::Linked { machine, node } if rule == Rule::NodeExists => {
            format!("Machine {machine} is linked to {node}, so that Node probably exists")
        }
        Fact::Linked { machine, node } => format!("Machine {machine} is linked to {node}"),
        Fact::NoCreationTime => "a creation time is missing".to_owned(),
        Fact::FiledEarly { machine, by } => {
            format!("the CSR was created {} before Machine {machine}", duration(*by))
        }
        Fact::WindowClosed { machine, at } => {
            format!("for Machine {machine}, that time ended at {}", time(*at))
        }
        Fact::NodesUnknown => "the Nodes are unknown".to_owned(),
        Fact::MachinesUnknown => "the Machines are unknown".to_owned(),
        Fact::Hidden => "the input hides the names or addresses".to_owned(),
        Fact::Lacks { machine, hosts } => {
            format!("Machine {machine} has no exact match for {}", some_of(hosts, 4))
        }
        Fact::OfClusterApi { machine } => format!(
            "Machine {machine} belongs to Cluster API. Only a separate, tech-preview approver \
             reads it"
        ),
        Fact::NearMiss { machine } => format!("see Machine {machine}"),
    }
}

/// Follows the words "the machine approver".
pub fn rule(rule: Rule) -> &'static str {
    match rule {
        Rule::Passes => {
            "should approve this CSR. If the CSR stays pending, the approver is down or skipped \
             it earlier"
        }
        Rule::Down => "would approve this CSR, but seems to be down. Check its pod",
        Rule::Halted => {
            "would approve this CSR, but has stopped because too many are pending. Run prune"
        }
        Rule::NotHandled => "does not handle this signer or requester",
        Rule::NoApprover => "does not exist here, because this is not OpenShift",
        Rule::Hosted => "runs in the management cluster. Check it and the Machines there",
        Rule::PlatformUnknown => {
            "may not exist here. The input does not show whether this is OpenShift"
        }
        Rule::EvidenceMissing => "decides from objects that could not be read here",
        Rule::Undecodable => "cannot decode this CSR",
        Rule::ClientFlowDisabled => {
            "does not approve client CSRs here. The ConfigMap machine-approver-config sets \
             nodeClientCert.disabled"
        }
        Rule::NotBootstrapper => {
            "approves client CSRs only from the node-bootstrapper, with exactly its groups"
        }
        Rule::MalformedClient => {
            "approves a client CSR only if it has a kubelet's subject and usages, and no DNS \
             name or IP address"
        }
        Rule::NodeExists => {
            "never approves a bootstrap CSR for a Node that exists. An admin must approve it"
        }
        Rule::NoMachine => {
            "finds no Machine with this InternalDNS name. That is normal on user-provisioned \
             hosts"
        }
        Rule::NoInternalDns => "needs a Machine whose InternalDNS address is exactly the node name",
        Rule::MachineLinked => {
            "allows only one Node for each Machine. Approve the CSR yourself, or replace the \
             Machine"
        }
        Rule::BeforeMachine => {
            "does not approve a CSR that is older than its Machine. Wait for the kubelet's next \
             CSR"
        }
        Rule::WindowClosed => {
            "approves a node's first CSR only within 2 hours after its Machine was created. This \
             is not clock skew, and later CSRs will fail too. Approve the CSR yourself, or \
             recreate the Machine"
        }
        Rule::MalformedServing => {
            "approves a serving CSR only from the node that it names, with a kubelet's groups, \
             subject and usages"
        }
        Rule::NoLinkedMachine => {
            "finds no Machine linked to the Node. It can also renew a valid certificate with the \
             same names, but has not done so"
        }
        Rule::NotOnMachine => {
            "needs the Machine to list every name and address in the CSR. Fix the addresses of \
             the Machine or the node. It can also renew a valid certificate with the same names, \
             but has not done so"
        }
    }
}

pub fn counting(counting: Counting) -> &'static str {
    match counting {
        Counting::Every => "all unapproved CSRs of the last hour",
        Counting::FromNodes => {
            "the unapproved CSRs of the last hour from nodes and the node-bootstrapper"
        }
        Counting::FromNodesButMultus => {
            "the unapproved CSRs of the last hour from nodes and the node-bootstrapper, except \
             those of Multus"
        }
        Counting::Kubelets => {
            "the unapproved kubelet CSRs of the last hour, and those that someone else approved \
             in the last 30s"
        }
    }
}
