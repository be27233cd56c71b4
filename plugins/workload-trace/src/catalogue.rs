//! The finding codes. Each names a kind of cause.
//!
//! For the platform, a finding is an error if something is down with it, and else a warning. For
//! what `-n`, `-A` or `TYPE/NAME` asks about, each is an error.

use triage_health::graph::Fault;
use triage_health::hosted::HOSTED_CLUSTER_UNHEALTHY;
use triage_health::node::NODE_NOT_READY;
use triage_health::operator::OPERATOR_UNHEALTHY;
use triage_health::{Code, Severity};

pub static CODES: &[&Code] = &[
    &NODE_NOT_READY,
    &NODE_PRESSURE,
    &NODE_FAILS_PODS,
    &PODS_NOT_CREATED,
    &POD_UNSCHEDULABLE,
    &VOLUME_UNAVAILABLE,
    &SANDBOX_FAILED,
    &IMAGE_PULL_FAILED,
    &CONTAINER_CANNOT_START,
    &CONTAINER_CRASHING,
    &OUT_OF_MEMORY,
    &PROBE_FAILING,
    &POD_EVICTED,
    &STUCK_TERMINATING,
    &WEBHOOK_UNAVAILABLE,
    &APISERVICE_UNAVAILABLE,
    &SERVICE_UNAVAILABLE,
    &ROUTE_PATH_BROKEN,
    &ROUTE_NOT_ADMITTED,
    &OPERATOR_NOT_INSTALLED,
    &HOSTED_CLUSTER_UNHEALTHY,
    &OPERATOR_UNHEALTHY,
    &WORKLOAD_UNAVAILABLE,
    &WORKLOAD_STARTING,
];

pub fn code_of(fault: Fault) -> &'static Code {
    match fault {
        Fault::NodeDown => &NODE_NOT_READY,
        Fault::NodePressure => &NODE_PRESSURE,
        Fault::NotCreated => &PODS_NOT_CREATED,
        Fault::Image => &IMAGE_PULL_FAILED,
        Fault::CannotStart => &CONTAINER_CANNOT_START,
        Fault::OutOfMemory => &OUT_OF_MEMORY,
        Fault::Crash => &CONTAINER_CRASHING,
        Fault::Volume => &VOLUME_UNAVAILABLE,
        Fault::Sandbox => &SANDBOX_FAILED,
        Fault::Probe => &PROBE_FAILING,
        Fault::Unschedulable => &POD_UNSCHEDULABLE,
        Fault::Evicted => &POD_EVICTED,
        Fault::Terminating => &STUCK_TERMINATING,
        Fault::RoutePath => &ROUTE_PATH_BROKEN,
        Fault::RouteNotAdmitted => &ROUTE_NOT_ADMITTED,
        Fault::Webhook => &WEBHOOK_UNAVAILABLE,
        Fault::ApiService => &APISERVICE_UNAVAILABLE,
        Fault::Service => &SERVICE_UNAVAILABLE,
        Fault::AddOn => &OPERATOR_NOT_INSTALLED,
        Fault::Hosted => &HOSTED_CLUSTER_UNHEALTHY,
        Fault::Operator => &OPERATOR_UNHEALTHY,
        Fault::Unknown => &WORKLOAD_UNAVAILABLE,
    }
}

const NODE_PRESSURE: Code = Code {
    name: "node-pressure",
    severity: Severity::Error,
    summary: "A node is short of disk, memory or processes, and evicts pods",
    meaning: "Its kubelet evicts pods and refuses new ones until the pressure ends.",
    action: "Find what fills the node, and free it. Evicted pods come back by themselves.",
};

pub const NODE_FAILS_PODS: Code = Code {
    name: "node-fails-pods",
    severity: Severity::Error,
    summary: "Pods fail on one node alone",
    meaning: "Three or more workloads fail on this node, and run on others. The node is Ready, but \
        it is the likely cause.",
    action: "Cordon the node. Then check its network, its disks and its container runtime.",
};

const PODS_NOT_CREATED: Code = Code {
    name: "pods-not-created",
    severity: Severity::Error,
    summary: "The API server refuses a workload's pods",
    meaning: "A quota, Pod Security, a security context constraint, a webhook or a missing \
        ServiceAccount keeps them from being created. So there is no pod to describe.",
    action: "Fix what the refusal names. The controller tries again by itself, within 17 minutes.",
};

const POD_UNSCHEDULABLE: Code = Code {
    name: "pod-unschedulable",
    severity: Severity::Error,
    summary: "No node can take a pod",
    meaning: "The finding gives the scheduler's reasons. Nodes that the pod is not meant for are \
        left out, unless there is no other reason.",
    action: "Add or free a node that fits. Or change the pod's requests, selector or tolerations.",
};

const VOLUME_UNAVAILABLE: Code = Code {
    name: "volume-unavailable",
    severity: Severity::Error,
    summary: "A pod's volume cannot be provisioned, attached or mounted",
    meaning: "The pod waits until it can use all its volumes. A claim that is being deleted cannot \
        be used by a new pod.",
    action: "Fix what the claim's or the pod's event names. Do not remove a claim's finalizer \
        before you know its volume's reclaim policy: Delete loses the data.",
};

const SANDBOX_FAILED: Code = Code {
    name: "sandbox-failed",
    severity: Severity::Error,
    summary: "A node cannot set up a pod's sandbox or network",
    meaning: "The pod stays ContainerCreating. The network plugin's own pods were not seen to fail.",
    action: "Read the log of the network plugin's pod on that node.",
};

const IMAGE_PULL_FAILED: Code = Code {
    name: "image-pull-failed",
    severity: Severity::Error,
    summary: "A pod's image cannot be pulled",
    meaning: "The registry lacks the image, refuses the pull, or cannot be reached. If a mirror was \
        asked, the finding gives the mirror's answer.",
    action: "Fix the image's name, the pull secret, the mirror or the way to the registry.",
};

const CONTAINER_CANNOT_START: Code = Code {
    name: "container-cannot-start",
    severity: Severity::Error,
    summary: "A container lacks its Secret, ConfigMap or command",
    meaning: "Its program never runs, so it has no log. Secrets are known only by the names that \
        the kubelet gives.",
    action: "Create what is missing, or fix the pod's spec.",
};

const CONTAINER_CRASHING: Code = Code {
    name: "container-crashing",
    severity: Severity::Error,
    summary: "A container keeps exiting",
    meaning: "The finding quotes the worst of the last lines of its termination message or log. A \
        pod that is ready between its crashes counts too.",
    action: "Read the whole log of the run that ended.",
};

const OUT_OF_MEMORY: Code = Code {
    name: "out-of-memory",
    severity: Severity::Error,
    summary: "A container is OOMKilled",
    meaning: "The kernel ends it at its memory limit, or when the node has no memory left. Its log \
        does not say so.",
    action: "Raise the limit, or find out why it needs more memory than before.",
};

const PROBE_FAILING: Code = Code {
    name: "probe-failing",
    severity: Severity::Error,
    summary: "A container runs, and fails a probe",
    meaning: "While its readiness probe fails, it gets no traffic. When its liveness or startup \
        probe fails, the kubelet kills it, which looks like a crash.",
    action: "Read its log. If that is clean, check the probe's port, path and delay.",
};

const POD_EVICTED: Code = Code {
    name: "pod-evicted",
    severity: Severity::Error,
    summary: "The kubelet evicted or refused a pod, and none replaces it",
    meaning: "The node is under no pressure now. The pod may have passed a limit of its own.",
    action: "Fix what the kubelet's message names.",
};

const STUCK_TERMINATING: Code = Code {
    name: "stuck-terminating",
    severity: Severity::Error,
    summary: "A pod or a namespace stays Terminating",
    meaning: "A finalizer holds it, or the kubelet cannot stop it. A StatefulSet or DaemonSet makes \
        no new pod until the old one is gone.",
    action: "Repair the controller that owns the finalizer. Remove the finalizer only if that \
        controller is gone for good.",
};

const WEBHOOK_UNAVAILABLE: Code = Code {
    name: "webhook-unavailable",
    severity: Severity::Error,
    summary: "A webhook is down, and blocks its own pods",
    meaning: "It fails closed, so the pods that would answer for it cannot be created. It cannot \
        recover by itself.",
    action: "Save its configuration. Set its failurePolicy to Ignore until its pods run, and then \
        set it back. Nothing is checked by it in that time.",
};

const APISERVICE_UNAVAILABLE: Code = Code {
    name: "apiservice-unavailable",
    severity: Severity::Error,
    summary: "An APIService is not Available",
    meaning: "Its API does not answer. Discovery fails too, so no namespace can finish its deletion.",
    action: "Repair its Service. If its add-on was removed, delete the APIService.",
};

const SERVICE_UNAVAILABLE: Code = Code {
    name: "service-unavailable",
    severity: Severity::Error,
    summary: "A Service that something needs is missing, or selects no pod",
    meaning: "A webhook, an APIService, a Route or a pod needs it. A webhook that fails closed then \
        blocks requests. That is a warning if it guards only an add-on's own kinds, or only what \
        was labelled for it.",
    action: "Bring the Service and its pods back. If its add-on was removed, delete the webhook's \
        configuration or the APIService that it left behind.",
};

const ROUTE_PATH_BROKEN: Code = Code {
    name: "route-path-broken",
    severity: Severity::Error,
    summary: "The platform's routes cannot be reached",
    meaning: "The ingress, authentication and console operators each fetch a route, so they fail \
        together. The error that they quote tells DNS, the load balancer and the certificate apart.",
    action: "Fix the part that the finding names. The operators recover by themselves.",
};

const ROUTE_NOT_ADMITTED: Code = Code {
    name: "route-not-admitted",
    severity: Severity::Error,
    summary: "No router serves a Route",
    meaning: "A router refused it, or no router selects it.",
    action: "Fix the host or the certificate that the router names. Or check the IngressController's \
        selectors.",
};

const OPERATOR_NOT_INSTALLED: Code = Code {
    name: "operator-not-installed",
    severity: Severity::Error,
    summary: "A ClusterServiceVersion does not reach Succeeded",
    meaning: "The Operator Lifecycle Manager cannot install this operator, and none of its \
        workloads shows why.",
    action: "Fix what its message names. That is often its OperatorGroup.",
};

const WORKLOAD_UNAVAILABLE: Code = Code {
    name: "workload-unavailable",
    severity: Severity::Error,
    summary: "A workload lacks ready pods, and the evidence does not show why",
    meaning: "The finding says where the evidence ends. Events last only 1 to 3 hours.",
    action: "Run the suggested command, or collect the namespace's pods, events and logs.",
};

pub const WORKLOAD_STARTING: Code = Code {
    name: "workload-starting",
    severity: Severity::Info,
    summary: "Something is not ready yet, and that may be normal",
    meaning: "It has not lasted long enough to be a fault, or its node restarts in an update.",
    action: "Run this again in a few minutes.",
};
