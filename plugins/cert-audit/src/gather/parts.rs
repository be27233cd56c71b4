//! The second stage on a cluster: only the Secrets, ConfigMaps, pods and events that can matter.

use triage_client::cluster::Handshake;
use triage_client::{Gathered, Selection};

use super::claims::objects;
use crate::args::Scope;
use crate::evidence::objects::{
    CONFIG_NAMESPACE, ETCD_MEMBERS_SECRET, ETCD_NAMESPACE, MANAGED_NAMESPACE, PLATFORM_BUNDLES,
    SYSTEM_NAMESPACE, TRUSTED_BUNDLE,
};
use crate::model::renewer::Flavor;
use crate::model::{openshift, rancher, served};
use crate::needs::{EVENTS, FILES, MANAGED_BUNDLES, PODS, SECRETS, USER_BUNDLES};

/// OpenShift's installer wrote the second until 4.6, and it stays through updates.
const TLS_TYPES: [&str; 2] = ["kubernetes.io/tls", "SecretTypeTLS"];
/// These are of the type Opaque. No other Secret of that type is asked for.
const OPAQUE_SECRETS: [(&str, &str); 2] = [
    (ETCD_NAMESPACE, ETCD_MEMBERS_SECRET),
    ("openshift-machine-config-operator", "machine-config-server-tls"),
];

fn with_field(namespace: Option<&str>, field: &str, value: &str) -> Selection {
    let namespace = namespace.map(str::to_owned);
    Selection { namespace, fields: format!("{field}={value}"), ..Selection::default() }
}

fn named(namespace: &str, name: &str) -> Selection {
    with_field(Some(namespace), "metadata.name", name)
}

pub async fn read(scope: &Scope, handshake: Option<&Handshake>, gathered: &mut Gathered) {
    let known = objects(gathered);
    let is_openshift = known.infrastructure.is_some() || !known.ingress_controllers.is_empty();
    let supplied = openshift::supplied_secrets(&known);
    let user_bundles = openshift::supplied_bundles(&known).into_iter();
    let user_bundles = Vec::from_iter(user_bundles.map(|(name, _)| named(CONFIG_NAMESPACE, name)));

    let mut secrets = vec![with_field(scope.namespace(), "type", TLS_TYPES[0])];
    let mut bundles = Vec::new();
    if is_openshift {
        secrets.push(with_field(None, "type", TLS_TYPES[1]));
        let by_name = OPAQUE_SECRETS.iter().chain(&supplied);
        secrets.extend(by_name.map(|(namespace, name)| named(namespace, name)));
        bundles.extend(PLATFORM_BUNDLES.map(|name| named(MANAGED_NAMESPACE, name)));
    }
    if !supplied.is_empty() {
        bundles.push(named(MANAGED_NAMESPACE, TRUSTED_BUNDLE));
    }
    gathered.select(&SECRETS.id(), &secrets).await;
    gathered.select(&MANAGED_BUNDLES.id(), &bundles).await;
    gathered.select(&USER_BUNDLES.id(), &user_bundles).await;

    if gathered.has_texts(&FILES) {
        let control_plane = Selection {
            namespace: Some(SYSTEM_NAMESPACE.to_owned()),
            labels: "tier=control-plane".to_owned(),
            ..Selection::default()
        };
        gathered.select(&PODS.id(), &[control_plane]).await;
    }
    let server = handshake.and_then(served::api_server);
    if server.is_some_and(|chain| Flavor::of_signer(&chain.leaf.issuer_name).is_some()) {
        let reports =
            rancher::EVENT_REASONS.map(|reason| with_field(Some("default"), "reason", reason));
        gathered.select(&EVENTS.id(), &reports).await;
    }
}

/// Files give every object. `--save` is to keep only those that have a part in the answer.
pub fn keep_what_is_used(scope: &Scope, gathered: &mut Gathered) {
    let known = objects(gathered);
    let needs_roots = !openshift::supplied_secrets(&known).is_empty();
    let user_bundles = openshift::supplied_bundles(&known).into_iter();
    let user_bundles = Vec::from_iter(user_bundles.map(|(name, _)| name.to_owned()));
    gathered.retain(&USER_BUNDLES, |bundle| user_bundles.contains(&bundle.metadata.name));
    gathered
        .retain(&MANAGED_BUNDLES, |bundle| needs_roots || bundle.metadata.name != TRUSTED_BUNDLE);
    gathered.retain(&SECRETS, |secret| {
        let is_asked_for = scope.namespace().is_none_or(|own| own == secret.metadata.namespace);
        is_asked_for && (secret.has_key("tls.crt") || secret.metadata.name == ETCD_MEMBERS_SECRET)
    });
}
