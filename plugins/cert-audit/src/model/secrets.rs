//! What a Secret is for and who renews it, by its name and its annotations.

use jiff::{SignedDuration, Timestamp};
use triage_health::certificate::{Certificate, Chain, Host};
use triage_health::graph::kinds::Namespace;

use super::held::{CheckerKind, Held, Place, Purpose};
use super::inventory::Inventory;
use super::renewer::{
    API_OPERATOR, CONTROLLER_OPERATOR, GRACE, LIFECYCLE_OPERATOR, Renewer, SERVICE_CA_OPERATOR,
    is_of_lifecycle_manager,
};
use crate::evidence::Objects;
use crate::evidence::objects::{
    AGGREGATOR_CA, CLIENT_CA, ETCD_MEMBERS_SECRET, ETCD_NAMESPACE, MANAGED_NAMESPACE, SERVER_CA,
    Secret,
};

/// An installer copies Secrets for each revision here. A pod uses the newest certificates, or no
/// longer runs.
const STATIC_POD_NAMESPACES: [&str; 4] = [
    ETCD_NAMESPACE,
    "openshift-kube-apiserver",
    "openshift-kube-controller-manager",
    "openshift-kube-scheduler",
];
const EXTERNAL_SERVING: &str = "external-loadbalancer-serving-certkey";
const INTERNAL_SERVING: &str = "internal-loadbalancer-serving-certkey";
const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// A Secret that the kube-apiserver operator rotates, and the bundle that checks it.
pub fn of_the_control_plane(name: &str) -> Option<(Purpose, &'static str)> {
    Some(match name {
        EXTERNAL_SERVING
        | INTERNAL_SERVING
        | "localhost-serving-cert-certkey"
        | "localhost-recovery-serving-certkey"
        | "service-network-serving-certkey" => (Purpose::ApiServing, SERVER_CA),
        "kubelet-client" => (Purpose::ApiToKubelets, CLIENT_CA),
        "aggregator-client" => (Purpose::ApiToAggregated, AGGREGATOR_CA),
        "kube-controller-manager-client-cert-key" => (Purpose::ControllerManager, CLIENT_CA),
        "kube-scheduler-client-cert-key" => (Purpose::Scheduler, CLIENT_CA),
        "check-endpoints-client-cert-key"
        | "control-plane-node-admin-client-cert-key"
        | "node-system-admin-client" => (Purpose::Component, CLIENT_CA),
        _ => return None,
    })
}

pub fn add(objects: &Objects, inventory: &mut Inventory) {
    let service_ca = objects.secret("openshift-service-ca", "signing-key").and_then(Secret::chain);
    let service_ca = service_ca.as_ref().map(|chain| &chain.leaf);
    let mut all = Vec::new();
    for secret in objects.secrets.iter().filter(|secret| !is_disposable(secret)) {
        let Some(chain) = secret.chain() else { continue };
        all.push(classify(secret, chain, objects, service_ca));
    }
    let leftovers = Vec::from_iter(all.iter().map(|held| is_left_over(held, &all)));
    for (held, is_left_over) in all.iter_mut().zip(leftovers) {
        held.is_judged &= !is_left_over;
    }
    // A certificate is named by the Secret that it is used from, and not by a copy.
    all.sort_by_key(|held| !held.is_judged);
    all.into_iter().for_each(|held| inventory.add(held));
}

/// A job makes `pprof-cert` again every few minutes, and only it uses that.
fn is_disposable(secret: &Secret) -> bool {
    is_of_a_revision(secret)
        || secret.metadata.is("openshift-operator-lifecycle-manager", "pprof-cert")
}

fn is_of_a_revision(secret: &Secret) -> bool {
    let name = &secret.metadata.name;
    let has_number = name.rsplit('-').next().is_some_and(|end| end.parse::<u32>().is_ok());
    has_number
        && !is_of_a_member(name)
        && STATIC_POD_NAMESPACES.contains(&&*secret.metadata.namespace)
}

fn is_of_a_member(name: &str) -> bool {
    name.starts_with("etcd-peer-") || name.starts_with("etcd-serving-")
}

fn classify(
    secret: &Secret,
    chain: Chain,
    objects: &Objects,
    service_ca: Option<&Certificate>,
) -> Held {
    let (namespace, name) = (&secret.metadata.namespace, &secret.metadata.name);
    let (marks, place) = (&secret.metadata.annotations, Place::secret(namespace, name));
    if let Some(service) = marks.service() {
        let held =
            Held::new(place, chain).used_for(Purpose::Service(format!("{namespace}/{service}")));
        let due = Some(service_due(&held, service_ca));
        let held = Held { renewer: Renewer::Operator(SERVICE_CA_OPERATOR), due, ..held };
        return held.judged_if(Namespace::is_of_the_platform(namespace));
    }
    if let Some(certificate) = &marks.cert_manager {
        return Held::new(place, chain).renewed_by(Renewer::CertManager(certificate.clone()));
    }
    if is_of_lifecycle_manager(&chain.leaf.issuer_name) {
        return Held::new(place, chain).renewed_by(Renewer::Operator(LIFECYCLE_OPERATOR));
    }
    match owner(secret) {
        Some((purpose, renewer)) => {
            let held = Held::new(place, chain).used_for(purpose).renewed_by(renewer);
            let held = with_marks(held, secret).judged_if(!has_left_etcd(secret, objects));
            with_clients(held, name, objects)
        }
        None => Held::handmade(place, chain),
    }
}

/// The service CA issues a certificate again when it is itself replaced, or in the last hour.
fn service_due(held: &Held, service_ca: Option<&Certificate>) -> Timestamp {
    let last_hour = held.not_after.saturating_sub(HOUR - GRACE).unwrap_or(held.not_after);
    let (Some(leaf), Some(ca)) = (held.leaf(), service_ca) else { return last_hour };
    if leaf.issuer_name == ca.common_name || ca.not_before < leaf.not_before {
        return last_hour;
    }
    last_hour.min(ca.not_before.saturating_add(HOUR).unwrap_or(last_hour))
}

/// For the Secrets of OpenShift's own components.
fn owner(secret: &Secret) -> Option<(Purpose, Renewer)> {
    let name = &*secret.metadata.name;
    let component = secret.metadata.namespace.strip_prefix("openshift-")?;
    let is_rotated = secret.metadata.annotations.not_after.is_some();
    let by = |operator| if is_rotated { Renewer::Operator(operator) } else { Renewer::Person };
    let is_control_plane = component.starts_with("kube-") || component == "config-managed";
    if is_control_plane && let Some((purpose, _)) = of_the_control_plane(name) {
        return Some((purpose, Renewer::Operator(API_OPERATOR)));
    }
    Some(match (component, name) {
        ("etcd", _) if is_of_a_member(name) => (Purpose::Etcd, Renewer::Operator("etcd")),
        ("etcd" | "config", "etcd-signer" | "etcd-metric-signer") => (Purpose::Etcd, by("etcd")),
        ("etcd" | "etcd-operator", "etcd-client" | "etcd-metric-client") => {
            (Purpose::Etcd, by("etcd"))
        }
        ("kube-apiserver" | "apiserver" | "oauth-apiserver", "etcd-client") => {
            (Purpose::ApiToEtcd, by("etcd"))
        }
        (_, "csr-signer" | "csr-signer-signer") if is_control_plane => {
            (Purpose::NodeSigner, Renewer::Operator(CONTROLLER_OPERATOR))
        }
        ("service-ca", "signing-key") => {
            (Purpose::ServiceCa, Renewer::Operator(SERVICE_CA_OPERATOR))
        }
        ("machine-config-operator", "machine-config-server-tls" | "machine-config-server-ca") => {
            (Purpose::MachineConfigServer, by("machine-config"))
        }
        _ if !is_rotated => return None,
        ("kube-apiserver-operator", _) if name.ends_with("-signer") => {
            (Purpose::Authority, by(API_OPERATOR))
        }
        ("ovn-kubernetes" | "network-node-identity", _) => (Purpose::Network, by("network")),
        _ if is_control_plane => (Purpose::Unknown, by(API_OPERATOR)),
        _ => return None,
    })
}

/// An operator also rotates after its refresh period, and lets a new signer age a tenth of that.
fn with_marks(mut held: Held, secret: &Secret) -> Held {
    let marks = &secret.metadata.annotations;
    if let (Some(period), Some(start), Some(due)) =
        (marks.refresh_period(), held.not_before, held.due)
    {
        let late = start.checked_add(period.saturating_add(period / 10).saturating_add(GRACE));
        held.due = Some(late.map_or(due, |late| late.min(due)));
    }
    let stated: Option<Timestamp> = marks.not_after.as_ref().and_then(|text| text.parse().ok());
    held.other_expiry = stated.filter(|stated| stated.duration_since(held.not_after) > GRACE);
    held
}

/// The Secrets of a member stay after it has left.
fn has_left_etcd(secret: &Secret, objects: &Objects) -> bool {
    let name = &secret.metadata.name;
    let members = objects.secret(ETCD_NAMESPACE, ETCD_MEMBERS_SECRET);
    let is_unlisted = members.is_some_and(|all| !all.has_key(&format!("{name}.crt")));
    is_of_a_member(name) && (is_unlisted || name.contains("bootstrap"))
}

/// Adds the bundle and the names that the control plane's clients check it by.
fn with_clients(held: Held, name: &str, objects: &Objects) -> Held {
    let Some((_, bundle)) = of_the_control_plane(name) else { return held };
    let roots = objects.bundle(MANAGED_NAMESPACE, bundle).map(|own| own.certificates());
    let place = Place::config_map(MANAGED_NAMESPACE, bundle);
    let held = held.checked_by(place, &roots.unwrap_or_default(), CheckerKind::Bundle);
    let status = objects.infrastructure.map(|infrastructure| &infrastructure.status);
    let url = match name {
        EXTERNAL_SERVING => status.and_then(|status| status.api_url.as_deref()),
        INTERNAL_SERVING => status.and_then(|status| status.internal_api_url.as_deref()),
        _ => None,
    };
    held.dialled_at(url.and_then(Host::of_url), Place::Object("infrastructure/cluster".to_owned()))
}

/// An earlier release left it behind: it has no known use, and its operator has passed it over.
fn is_left_over(held: &Held, all: &[Held]) -> bool {
    if !held.is_judged || held.purpose != Purpose::Unknown {
        return false;
    }
    all.iter().any(|other| other.renewer == held.renewer && other.not_before > held.due)
}
