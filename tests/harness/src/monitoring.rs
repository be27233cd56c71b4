//! A small server on loopback that stands in for Thanos, or for a page of metrics.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::api::Api;
use crate::pki::{Leaf, Pki};
use crate::tls;

/// The body for a path with its query. `None` is refused with 403.
type Pages = fn(&str) -> Option<String>;

pub struct Monitoring {
    pub address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Monitoring {
    /// It serves TLS if it is given a CA.
    pub fn start(pki: Option<&Pki>, pages: Pages) -> Self {
        let leaf = Leaf::new("thanos").sans(["127.0.0.1"]).server();
        let tls = pki.map(|pki| tls::server(&pki.issue(&leaf)));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { address: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                match tls.clone().map(|tls| rustls::ServerConnection::new(tls).unwrap()) {
                    Some(connection) => {
                        answer(rustls::StreamOwned::new(connection, socket), pages, &requests)
                    }
                    None => answer(socket, pages, &requests),
                }
            }
        });
        server
    }

    /// Makes it the monitoring of a cluster that has OpenShift's types and namespaces.
    pub fn publish(&self, api: &Api, ingress: &Pki) {
        api.create(&json!({
            "apiVersion": "route.openshift.io/v1",
            "kind": "Route",
            "metadata": {"name": "thanos-querier", "namespace": "openshift-monitoring"},
            "spec": {"host": self.address},
        }));
        api.create(&json!({
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": "default-ingress-cert", "namespace": "openshift-config-managed"},
            "data": {"ca-bundle.crt": ingress.ca().cert_pem},
        }));
    }

    /// Whether a request since the last call had this in its head.
    pub fn was_sent(&self, text: &str) -> bool {
        let requests = std::mem::take(&mut *self.requests.lock().unwrap());
        requests.iter().any(|request| request.contains(text))
    }
}

fn answer(mut stream: impl Read + Write, pages: Pages, requests: &Mutex<Vec<String>>) {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let page = head.split(' ').nth(1).and_then(pages);
    let (status, body) = page.map_or((403, String::new()), |body| (200, body));
    requests.lock().unwrap().push(head);
    let _ = write!(
        stream,
        "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    let _ = stream.flush();
}
