//! What the evidence lacks. Few sources hold all of it, so most lacks change no state.

use triage_client::{Need, SourceKind};
use triage_plugin::{Context, Gap};
use triage_text as text;

use crate::model::Certificates;
use crate::model::held::{Held, Place, Purpose};
use crate::model::renewer::{API_OPERATOR, Renewer};
use crate::needs::{
    API_SERVICES, MANAGED_BUNDLES, PROXY, SECRETS, USER_BUNDLES, VALIDATING_BUNDLES,
};

fn is_secret(place: &Place) -> bool {
    matches!(place, Place::Secret { .. })
}

fn is_file(place: &Place) -> bool {
    matches!(place, Place::File(_))
}

/// Why the answer to one of these is not whole. A read that failed also fails the run by itself.
pub fn unknown<'a>(needs: &[&dyn Need], context: &'a Context) -> Option<&'a str> {
    needs.iter().flat_map(|need| context.extent_of(*need)).find_map(|extent| extent.unknown())
}

fn is_live(context: &Context) -> bool {
    context.source_kind == SourceKind::Cluster
}

fn is_dump_of_openshift(certificates: &Certificates, context: &Context) -> bool {
    let is_whole = certificates.scope.namespace().is_none();
    context.cluster.id.is_some() && !is_live(context) && is_whole
}

/// The places of this sort that are in use, and gave no certificate.
fn lacking(certificates: &Certificates, is_meant: fn(&Place) -> bool) -> Option<String> {
    let places = certificates.lacking.iter().filter(|place| is_meant(place));
    let names = Vec::from_iter(places.map(Place::to_string));
    (!names.is_empty()).then(|| text::some_of(&names, 3))
}

fn lacking_objects(
    certificates: &Certificates,
    is_meant: fn(&Place) -> bool,
    context: &Context,
) -> Vec<Gap> {
    match lacking(certificates, is_meant) {
        None => Vec::new(),
        Some(names) if is_live(context) => {
            vec![Gap::new(format!("{names} is in use, and has no certificate"))]
        }
        Some(names) => vec![Gap::expected(format!("the input lacks the certificate in {names}"))],
    }
}

pub fn of_secrets(certificates: &Certificates, context: &Context) -> Vec<Gap> {
    if let Some(why) = unknown(&[&SECRETS], context).filter(|_| is_live(context)) {
        let reason = format!(
            "{why}. CA bundles and what is served were read. The role cert-audit-admin adds the Secrets"
        );
        return vec![if context.failed_read().is_some() {
            Gap::new(why)
        } else {
            Gap::expected(reason)
        }];
    }
    let mut gaps = lacking_objects(certificates, is_secret, context);
    let has = |test: fn(&Held) -> bool| certificates.judged().any(test);
    let mut unseen = Vec::new();
    if !has(|held| held.renewer == Renewer::Operator(API_OPERATOR) && is_secret(&held.place))
        && !context.cluster.is_hosted
    {
        unseen.push("the control plane");
    }
    if !has(|held| matches!(held.purpose, Purpose::Ingress(_))) && gaps.is_empty() {
        unseen.push("ingress");
    }
    if is_dump_of_openshift(certificates, context) && !unseen.is_empty() {
        gaps.push(Gap::expected(format!(
            "the input lacks the Secrets of {}",
            unseen.join(" and ")
        )));
    }
    gaps
}

pub fn of_config_maps(certificates: &Certificates, context: &Context) -> Vec<Gap> {
    if let Some(why) =
        unknown(&[&MANAGED_BUNDLES, &USER_BUNDLES], context).filter(|_| is_live(context))
    {
        return vec![Gap::new(why).expected_if(context.failed_read().is_none())];
    }
    let mut gaps =
        lacking_objects(certificates, |place| matches!(place, Place::Object(_)), context);
    if is_dump_of_openshift(certificates, context) {
        gaps.extend(unknown(&[&MANAGED_BUNDLES], context).map(Gap::expected));
    }
    gaps
}

/// It says which roots the cluster trusts an ingress certificate by.
pub fn of_proxy(certificates: &Certificates, context: &Context) -> Vec<Gap> {
    let is_supplied = |held: &Held| {
        matches!(held.purpose, Purpose::Ingress(_))
            && held.chain.is_some()
            && held.renewer != Renewer::RouterCa
    };
    usual_lack(&[&PROXY], certificates.judged().any(is_supplied), context)
}

pub fn of_callers(_: &Certificates, context: &Context) -> Vec<Gap> {
    let is_whole_cluster = context.source_kind >= SourceKind::Insights;
    usual_lack(&[&VALIDATING_BUNDLES, &API_SERVICES], is_whole_cluster, context)
}

/// A read that failed is always listed. Any other lack is listed if it matters.
fn usual_lack(needs: &[&dyn Need], matters: bool, context: &Context) -> Vec<Gap> {
    let extents = || needs.iter().flat_map(|need| context.extent_of(*need));
    let lack = Gap::first_in(extents(), matters).map(|gap| gap.expected_if(true));
    Vec::from_iter(Gap::first_in(extents(), false).or(lack))
}

pub fn of_files(certificates: &Certificates, context: &Context) -> Vec<Gap> {
    if let Some(names) = lacking(certificates, is_file) {
        return vec![Gap::expected(format!("the input lacks {names}"))];
    }
    let folder = certificates.judged().find_map(|held| match &held.renewer {
        Renewer::Kubeadm(_) | Renewer::KubeadmCa => Some("/etc/kubernetes".to_owned()),
        Renewer::RancherCa(flavor) => Some(format!("/var/lib/rancher/{}", flavor.name())),
        _ => None,
    });
    let has_files = certificates.judged().any(|held| is_file(&held.place));
    let Some(folder) = folder.filter(|_| !has_files) else { return Vec::new() };
    let command = context.commands.name();
    vec![Gap::expected(format!(
        "most certificates are files on the nodes. Run `{command} --pki-dir {folder}` there"
    ))]
}
