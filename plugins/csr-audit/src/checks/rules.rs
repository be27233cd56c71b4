//! The words for what the machine approver does.

use triage::text::{duration, some_of, time};

use crate::model::approver::{Fact, Rule, Ruling};
use crate::model::backlog::Counting;

pub fn ruling(ruling: &Ruling) -> String {
    let fact = ruling.fact.as_ref().map(|it| format!(" ({})", fact(it, ruling.rule)));
    format!("the machine approver {}{}", rule(ruling.rule), fact.unwrap_or_default())
}

fn fact(fact: &Fact, rule: Rule) -> String {
    match fact {
        Fact::LeaseRenewed(at) => format!("its Lease was last renewed at {}", time(*at)),
        Fact::Linked { machine, node } if rule == Rule::NodeExists => {
            format!("Machine {machine} is linked to {node}, so that Node probably does")
        }
        Fact::Linked { machine, node } => format!("Machine {machine} is linked to {node}"),
        Fact::NoCreationTime => "a creation time is missing".to_owned(),
        Fact::FiledEarly { machine, by } => {
            format!("it was filed {} before Machine {machine} was created", duration(*by))
        }
        Fact::WindowClosed { machine, at } => {
            format!("the window of Machine {machine} closed at {}", time(*at))
        }
        Fact::NodesUnknown => "the Nodes are unknown".to_owned(),
        Fact::MachinesUnknown => "the Machines are unknown".to_owned(),
        Fact::Lacks { machine, hosts } => {
            format!("Machine {machine} does not spell out {}", some_of(hosts, 4))
        }
        Fact::OfClusterApi { machine } => format!(
            "Machine {machine} is Cluster API's, which only a second, tech-preview approver reads"
        ),
        Fact::NearMiss { machine } => format!("see Machine {machine}"),
    }
}

/// Follows the words "the machine approver".
pub fn rule(rule: Rule) -> &'static str {
    match rule {
        Rule::Passes => {
            "finds nothing wrong. If this stays pending, the approver is down, or skipped it earlier"
        }
        Rule::Down => "would approve this, but seems to be down: see its pod",
        Rule::Halted => "would approve this, but has halted: prune",
        Rule::NotHandled => "does not handle this signer or requester",
        Rule::NoApprover => "does not exist here, as this is not OpenShift",
        Rule::Hosted => "and the Machines are in the management cluster: look there",
        Rule::PlatformUnknown => "may not exist here: nothing shows whether this is OpenShift",
        Rule::EvidenceMissing => "decides by evidence that is missing here",
        Rule::Undecodable => "cannot decode the request",
        Rule::ClientFlowDisabled => {
            "has client requests switched off, by nodeClientCert.disabled in the ConfigMap machine-approver-config"
        }
        Rule::NotBootstrapper => {
            "takes client requests only from the node-bootstrapper, with exactly its groups"
        }
        Rule::MalformedClient => {
            "takes a client request only with a kubelet's subject and usages, and no names"
        }
        Rule::NodeExists => {
            "never approves a bootstrap request for a Node that exists: that takes an admin"
        }
        Rule::NoMachine => {
            "finds no Machine with this InternalDNS name. That is normal on user-provisioned hosts"
        }
        Rule::NoInternalDns => {
            "needs the node's name as an InternalDNS address of its Machine, spelled the same"
        }
        Rule::MachineLinked => {
            "takes one node per Machine: approve by hand, or replace the Machine"
        }
        Rule::BeforeMachine => {
            "takes no request that is older than its Machine: wait for the kubelet's next"
        }
        Rule::WindowClosed => {
            "takes a first request only within 2 hours of the Machine's creation. This is not clock skew, and \
                 later requests will fail too: approve by hand, or recreate the Machine"
        }
        Rule::MalformedServing => {
            "takes a serving request only from the node that it names, with a kubelet's groups, subject and usages"
        }
        Rule::NoLinkedMachine => {
            "finds no Machine linked to the node. It would still renew a valid certificate with the same names, \
                 but then this would not be pending"
        }
        Rule::NotOnMachine => {
            "needs every name among the Machine's addresses: fix those, or the node's. It would still renew a \
                 valid certificate with the same names, but then this would not be pending"
        }
    }
}

pub fn counting(counting: Counting) -> &'static str {
    match counting {
        Counting::Every => "every unapproved request of the last hour",
        Counting::FromNodes => {
            "the last hour's unapproved requests of nodes and the node-bootstrapper"
        }
        Counting::FromNodesButMultus => {
            "the last hour's unapproved requests of nodes and the node-bootstrapper, but for Multus's"
        }
        Counting::Kubelets => {
            "the kubelets' unapproved requests of the last hour, and those that others approved in the last 30s"
        }
    }
}
