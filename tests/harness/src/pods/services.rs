//! Stand-ins for kube-proxy and the cluster's DNS, in the test's own network.

use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::process::Command;
use std::thread;

use serde_json::Value;

use crate::{Api, ControlPlane, eventually_some, isolation};

/// Each pod is told of it: see `worker.sh`.
const DNS: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 253);
const DNS_HEADER: usize = 12;

/// Lets pods reach Services. It runs until the test ends.
pub struct Services(Api);

impl Services {
    /// The control plane needs this flag, as a pod cannot reach the usual range.
    pub const FLAG: &str = "--service-cluster-ip-range=192.0.2.128/26";
    /// The first address of that range.
    pub const API_ADDRESS: &str = "192.0.2.129";

    /// Serves the API server's Service, and the names of all Services.
    pub fn start(plane: &ControlPlane) -> Self {
        assert!(isolation::is_inside(), "Services exist only inside `with_pods`");
        let server = plane.url().trim_start_matches("https://").parse().expect("an address");
        relay(SocketAddr::new(Self::API_ADDRESS.parse().expect("an address"), 443), server);
        add_address(&DNS.to_string());
        let (socket, api) = (UdpSocket::bind((DNS, 53)).expect("bind port 53"), plane.api());
        thread::spawn(move || serve_names(&socket, &api));
        Self(plane.api())
    }

    /// Waits for a ready endpoint, and sends the Service's first port to it. Gives that port's address.
    pub fn route(&self, namespace: &str, name: &str) -> SocketAddr {
        let address = |ip: &Value, port: &Value| format!("{}:{port}", ip.as_str()?).parse().ok();
        let slices = format!(
            "/apis/discovery.k8s.io/v1/namespaces/{namespace}/endpointslices?labelSelector=kubernetes.io/service-name={name}"
        );
        let endpoint = eventually_some("the Service has a ready endpoint", || {
            let slice = self.0.list(&slices).pop()?;
            let endpoint =
                Some(&slice["endpoints"][0]).filter(|it| it["conditions"]["ready"] == true)?;
            address(&endpoint["addresses"][0], &slice["ports"][0]["port"])
        });
        let spec = &self.0.get(format!("/api/v1/namespaces/{namespace}/services/{name}"))["spec"];
        let own = address(&spec["clusterIP"], &spec["ports"][0]["port"]).expect("a cluster IP");
        relay(own, endpoint);
        own
    }
}

fn add_address(ip: &str) {
    let status = Command::new("ip").args(["address", "replace", ip, "dev", "lo"]).status();
    assert!(status.expect("run ip").success());
}

fn relay(from: SocketAddr, to: SocketAddr) {
    add_address(&from.ip().to_string());
    let listener = TcpListener::bind(from).expect("bind a Service's address");
    let pump = |mut from: TcpStream, mut to: TcpStream| {
        thread::spawn(move || {
            let _ = io::copy(&mut from, &mut to);
            to.shutdown(Shutdown::Write)
        })
    };
    thread::spawn(move || -> io::Result<()> {
        for client in listener.incoming() {
            let (client, server) = (client?, TcpStream::connect(to)?);
            pump(client.try_clone()?, server.try_clone()?);
            pump(server, client);
        }
        Ok(())
    });
}

fn serve_names(socket: &UdpSocket, api: &Api) -> io::Result<()> {
    let mut query = [0; 512];
    loop {
        let (length, client) = socket.recv_from(&mut query)?;
        if let Some(reply) = answer(&query[..length], api) {
            socket.send_to(&reply, client)?;
        }
    }
}

/// A query for the A record of `NAME.NAMESPACE.svc` gets its cluster IP, and any other no record.
fn answer(query: &[u8], api: &Api) -> Option<Vec<u8>> {
    let (mut labels, mut at) = (Vec::new(), DNS_HEADER);
    while let length @ 1.. = usize::from(*query.get(at)?) {
        labels.push(str::from_utf8(query.get(at + 1..=at + length)?).ok()?);
        at += 1 + length;
    }
    let (question, kind) = (query.get(DNS_HEADER..at + 5)?, query.get(at + 1..at + 3)?);
    let ip = match (&labels[..], kind) {
        ([name, namespace, "svc"], [0, 1]) => {
            let service =
                api.try_get(format!("/api/v1/namespaces/{namespace}/services/{name}")).ok()?;
            service["spec"]["clusterIP"].as_str()?.parse::<Ipv4Addr>().ok()
        }
        _ => None,
    };
    let header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, u8::from(ip.is_some()), 0, 0, 0, 0];
    // The question's name, type A, class IN, 30 seconds, 4 bytes.
    let record =
        ip.map(|ip| [&[0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 30, 0, 4][..], &ip.octets()].concat());
    Some([&header[..], question, &record.unwrap_or_default()].concat())
}
