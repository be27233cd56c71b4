//! Real kubelets that join, restart, compete for a name, and outlast their certificates.

mod joining;
mod shutdown;

use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{ControlPlane, Kubelet, Mark, Output, Plugin};
use jiff::Timestamp;
use serde_json::Value;
use x509_parser::prelude::{FromDer, X509Certificate, X509CertificationRequest, parse_x509_pem};

use crate::scene::{BOOTSTRAPPER, CSRS, Scene};

/// Boots a host, and waits until it asks for its client certificate.
fn boot(plane: &ControlPlane, name: &str, address: &str) -> Kubelet {
    let mark = plane.mark();
    let mut kubelet = Kubelet::start(plane, name, address);
    await_new_bootstrap_csr(plane, &mut kubelet, mark);
    kubelet
}

/// Restarts a host that has no valid client certificate, and waits until it asks again.
fn reboot(plane: &ControlPlane, kubelet: &mut Kubelet) {
    kubelet.stop();
    let mark = plane.mark();
    kubelet.restart();
    await_new_bootstrap_csr(plane, kubelet, mark);
}

/// Waits for the kubelet's watch too. It does not notice a deletion that comes before its watch.
fn await_new_bootstrap_csr(plane: &ControlPlane, kubelet: &mut Kubelet, since: Mark) {
    let scene = Scene::plain(plane);
    kubelet.eventually("it watches a new bootstrap CSR", |kubelet| {
        let csrs = bootstrap_csrs(&scene, kubelet.name());
        let requests = plane.requests_by("kubelet", since);
        let was = |verb, name| requests.iter().any(|it| it.verb == verb && it.name == name);
        csrs.iter().any(|name| was("list", name.as_str()) && was("watch", name))
    });
}

/// Stops a host, and waits until the node lifecycle controller misses it.
fn switch_off(kubelet: &mut Kubelet) {
    kubelet.stop();
    kubelet.eventually("it is missed", |it| it.ready().as_deref() == Some("Unknown"));
}

fn bootstrap_csrs(scene: &Scene, node: &str) -> Vec<String> {
    scene.names_where(|csr| is_for(csr, node) && csr["spec"]["username"] == BOOTSTRAPPER)
}

fn is_for(csr: &Value, node: &str) -> bool {
    let der = der(&csr["spec"]["request"]);
    let (_, request) = X509CertificationRequest::from_der(&der).unwrap();
    let subject = request.certification_request_info.subject;
    subject.iter_common_name().any(|it| it.as_str() == Ok(&format!("system:node:{node}")))
}

/// From the base64 of a PEM block.
fn der(field: &Value) -> Vec<u8> {
    parse_x509_pem(&BASE64_STANDARD.decode(field.as_str().unwrap()).unwrap()).unwrap().1.contents
}

/// The node's CSRs that were approved, by anyone.
fn approved_for(scene: &Scene, node: &str) -> Vec<Value> {
    let mut csrs = scene.api.list(CSRS);
    csrs.retain(|csr| is_for(csr, node) && csr["status"]["conditions"][0]["type"] == "Approved");
    csrs
}

/// Runs a watch a second time if it says so. Under load, about one kubelet in a hundred drops the
/// key of its first serving CSR.
fn again_if_asked(output: Output, watch: &Plugin) -> Output {
    if output.stdout.contains("dropped its serving key") { watch.run() } else { output }
}

fn run_watch(watch: &Plugin) -> Output {
    again_if_asked(watch.run(), watch)
}

/// The node works. Exactly one client CSR was approved in its name, so no other host can have asked
/// for a serving certificate. This host has that client certificate, and the newest serving one.
#[track_caller]
fn assert_recovered(scene: &Scene, kubelet: &mut Kubelet) {
    kubelet.await_working();
    let mut approved = approved_for(scene, kubelet.name());
    approved.sort_by_key(|csr| csr["metadata"]["creationTimestamp"].to_string());
    let issued = |is_serving: bool| {
        let of_type = approved.iter().filter(|csr| {
            (csr["spec"]["signerName"] == "kubernetes.io/kubelet-serving") == is_serving
        });
        Vec::from_iter(of_type.map(|csr| der(&csr["status"]["certificate"])))
    };
    let holds_them = issued(false) == [kubelet.client_certificate().unwrap()]
        && issued(true).pop() == kubelet.serving_certificate();
    assert!(holds_them, "{} does not hold exactly these: {approved:#?}", kubelet.name());
}

/// From when, and until when.
fn validity(certificate: Option<Vec<u8>>) -> [Timestamp; 2] {
    let der = certificate.expect("the kubelet has this certificate");
    let (_, certificate) = X509Certificate::from_der(&der).unwrap();
    let validity = certificate.validity();
    [validity.not_before, validity.not_after]
        .map(|it| Timestamp::from_second(it.timestamp()).unwrap())
}
