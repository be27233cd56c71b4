//! From the answers to the evidence.

use serde::de::DeserializeOwned;
use triage_client::pem::Certificates;
use triage_client::{Document, Gathered, Missing, SourceKind, Text};
use triage_health::certificate;

use crate::evidence::kubeconfig::Kubeconfig;
use crate::evidence::texts::InsightsCertificate;
use crate::evidence::{File, Objects, Texts, Webhooks};
use crate::needs::*;

/// All that has been read so far.
pub fn objects(gathered: &Gathered) -> Objects<'_> {
    let mut webhooks = Vec::new();
    for (kind, rules, bundles) in [
        ("validatingwebhookconfiguration", &VALIDATING, &VALIDATING_BUNDLES),
        ("mutatingwebhookconfiguration", &MUTATING, &MUTATING_BUNDLES),
    ] {
        let bundles = gathered.peek(bundles).into_known();
        for rules in gathered.peek(rules).into_known() {
            let own = bundles.iter().find(|own| own.metadata.name == rules.metadata.name);
            webhooks.extend(own.map(|bundles| Webhooks { kind, rules, bundles }));
        }
    }
    let bundles = [&MANAGED_BUNDLES, &USER_BUNDLES, &AUTHENTICATION];
    Objects {
        secrets: gathered.peek(&SECRETS).into_known(),
        bundles: bundles.iter().flat_map(|need| gathered.peek(need).into_known()).collect(),
        has_kubeadm_config: gathered.peek(&KUBEADM_CONFIG).first().is_some(),
        infrastructure: gathered.peek(&INFRASTRUCTURE).into_known().pop(),
        api_server: gathered.peek(&API_SERVER).into_known().pop(),
        proxy: gathered.peek(&PROXY).into_known().pop(),
        ingress: gathered.peek(&INGRESS).into_known().pop(),
        ingress_controllers: gathered.peek(&CONTROLLERS).into_known(),
        operators: gathered.peek(&OPERATORS).into_known(),
        pools: gathered.peek(&POOLS).into_known(),
        api_services: gathered.peek(&API_SERVICES).into_known(),
        pods: gathered.peek(&PODS).into_known(),
        events: gathered.peek(&EVENTS).into_known(),
        webhooks,
    }
}

/// Claims the texts. A file that is not what it should be fails the run, and the rest are read.
pub fn texts(gathered: &mut Gathered) -> Texts {
    let mut texts = Texts::default();
    for (is_named, need) in [(true, &NAMED_FILES), (false, &FILES)] {
        for Text { origin, content: Certificates { pem, .. } } in gathered.texts(need).into_known()
        {
            let parsed = certificate::parse(&pem);
            texts.certificate_files.extend(file(origin.name, is_named, parsed, gathered));
        }
    }
    for (is_named, need) in [(true, &NAMED_KUBECONFIGS), (false, &KUBECONFIGS)] {
        for Text { origin, content } in gathered.texts(need).into_known() {
            let parsed = Kubeconfig::parse(&content.0);
            if parsed.as_ref().is_ok_and(Kubeconfig::has_damaged_certificate) {
                note_damage(&origin.name, is_named, "a certificate in it cannot be read", gathered);
            }
            texts.kubeconfigs.extend(file(origin.name, is_named, parsed, gathered));
        }
    }
    texts.handshake = json(&HANDSHAKE, gathered).pop();
    texts.probes = json(&PROBES, gathered);
    let lists: Vec<Option<Vec<InsightsCertificate>>> = json(&INSIGHTS, gathered);
    texts.insights = lists.into_iter().flatten().flatten().collect();
    let logs = gathered.texts(&API_LOG).into_known();
    texts.refusal = logs.iter().filter_map(|log| log.content.0).max();
    texts
}

fn file<T>(
    path: String,
    is_named: bool,
    parsed: Result<T, String>,
    gathered: &mut Gathered,
) -> Option<File<T>> {
    match parsed {
        Ok(content) => Some(File { path, is_named, content }),
        Err(cause) => {
            note_damage(&path, is_named, &cause, gathered);
            None
        }
    }
}

/// A dump has other programs' files too. Damage to those changes nothing.
fn note_damage(path: &str, is_named: bool, cause: &str, gathered: &mut Gathered) {
    if is_named || matches!(gathered.source_kind(), SourceKind::Files | SourceKind::Cluster) {
        gathered.note_failed_read(&Missing::Unreadable(format!("{path}: {cause}")));
    }
}

fn json<T: DeserializeOwned>(
    need: &triage_client::Texts<Document>,
    gathered: &mut Gathered,
) -> Vec<T> {
    let mut all = Vec::new();
    for Text { origin, content } in gathered.texts(need).into_known() {
        let parsed = serde_json::from_str(&content.0).map_err(|_| "it is damaged".to_owned());
        all.extend(file(origin.name, true, parsed, gathered).map(|own| own.content));
    }
    all
}
