//! A real kubelet, with containerd.

use std::fs;
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use jiff::Timestamp;

use crate::user::{Credential, User};
use crate::wait::{PATIENCE, poll};
use crate::{Api, ApiError, ControlPlane, Daemon, FRUGAL_GO, Leaf, eventually, isolation};

const PORT: u16 = 10250;
pub(crate) const CONFINE: &str = include_str!("confine.sh");
pub(crate) const HOST: &str = include_str!("host.sh");

/// Gives the shell that boots a host. It takes the arguments of `confine.sh`.
type Boot = fn() -> Command;

/// One host. Its certificates outlast a stop, and nothing else does. Dropping it stops it.
pub struct Kubelet {
    process: Option<Daemon>,
    boot: Boot,
    name: String,
    address: Ipv4Addr,
    booted: Timestamp,
    dir: PathBuf,
    api: Api,
}

impl Kubelet {
    /// Boots a new host that has only the bootstrap credential. Two hosts may share a name, but
    /// not an address. The control plane must come from [`crate::Options::with_kubelets`].
    pub fn start(plane: &ControlPlane, name: &str, address: &str) -> Self {
        let mut kubelet = Self::switched_off(plane, name, address, boot_without_pods);
        fs::copy(plane.bootstrapper().kubeconfig(), kubelet.dir.join("bootstrap.kubeconfig"))
            .expect("copy the bootstrap kubeconfig");
        kubelet.restart();
        kubelet
    }

    /// Boots a host that already has both certificates, so that it files no CSR.
    pub(crate) fn start_joined(
        plane: &ControlPlane,
        name: &str,
        address: &str,
        boot: Boot,
    ) -> Self {
        let mut kubelet = Self::switched_off(plane, name, address, boot);
        let user = format!("system:node:{name}");
        let leaf = Leaf::new(&user).organization("system:nodes");
        let client = plane.pki().issue(&leaf.clone().client());
        let serving = plane.pki().issue(&leaf.sans([name, address]).server());
        let pki = kubelet.dir.join("pki");
        fs::create_dir(&pki).expect("make the kubelet's folder");
        for (role, identity) in [("client", &client), ("server", &serving)] {
            let pem = format!("{}{}", identity.cert_pem, identity.key_pem);
            fs::write(pki.join(format!("kubelet-{role}-current.pem")), pem).expect("write a key");
        }
        let node = User::new(&user, Credential::Certificate(client), plane.admin().server);
        fs::copy(node.kubeconfig(), kubelet.dir.join("kubeconfig")).expect("copy the kubeconfig");
        kubelet.restart();
        kubelet
    }

    fn switched_off(plane: &ControlPlane, name: &str, address: &str, boot: Boot) -> Self {
        assert!(isolation::is_inside(), "a kubelet runs only inside `with_kubelets`");
        let dir = plane.dir().join(format!("host-{address}"));
        fs::create_dir(&dir).expect("no other host has this address");
        fs::write(dir.join("ca.crt"), &plane.pki().ca().cert_pem).expect("write the CA");
        let address = address.parse().expect("an IPv4 address");
        let (name, booted, api) = (name.into(), Timestamp::now(), plane.api());
        Self { process: None, boot, name, address, booted, dir, api }
    }

    /// Cuts the power. A key that waits for its certificate is lost.
    pub fn stop(&mut self) {
        if self.process.take().is_some() {
            let is_gone = || TcpStream::connect((self.address, PORT)).is_err();
            eventually("the kubelet has ended", is_gone);
        }
    }

    /// Boots the host again, whether it runs or not.
    pub fn restart(&mut self) {
        self.stop();
        self.booted = Timestamp::now();
        let mut command = (self.boot)();
        command.args([&self.name, &self.address.to_string(), isolation::SCRATCH]);
        command.current_dir(&self.dir).envs(FRUGAL_GO);
        self.process = Some(Daemon::start(&mut command, self.dir.join("host.log")));
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn address(&self) -> Ipv4Addr {
        self.address
    }

    /// The client certificate in the kubelet's own folder, in DER.
    pub fn client_certificate(&self) -> Option<Vec<u8>> {
        certificate(&self.dir.join("pki/kubelet-client-current.pem"))
    }

    /// The serving certificate in the kubelet's own folder, in DER.
    pub fn serving_certificate(&self) -> Option<Vec<u8>> {
        certificate(&self.dir.join("pki/kubelet-server-current.pem"))
    }

    /// The status of its Node's Ready condition, if there is such a Node.
    pub fn ready(&self) -> Option<String> {
        let node = self.api.try_get(format!("/api/v1/nodes/{}", self.name)).ok()?;
        let ready =
            node["status"]["conditions"].as_array()?.iter().find(|it| it["type"] == "Ready");
        Some(ready?["status"].as_str()?.to_owned())
    }

    /// Has the API server call the kubelet of this name, as for logs or exec. The API server
    /// verifies the kubelet's certificate. Gives the address that the kubelet says it listens on.
    pub fn try_reach(&self) -> Result<String, ApiError> {
        let reply = self.api.try_get(format!("/api/v1/nodes/{}/proxy/configz", self.name))?;
        Ok(reply["kubeletconfig"]["address"].as_str().unwrap_or_default().to_owned())
    }

    /// Ready stays as it was for a while after a stop. The Lease does not.
    fn has_reported_since_boot(&self) -> bool {
        let leases = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";
        let lease = self.api.try_get(format!("{leases}/{}", self.name)).unwrap_or_default();
        let renewed = lease["spec"]["renewTime"].as_str().and_then(|it| it.parse().ok());
        renewed > Some(self.booted)
    }

    /// Waits until the node reports that it is Ready, and the API server reaches this very host.
    #[track_caller]
    pub fn await_working(&mut self) {
        self.eventually("it is Ready and the API server reaches it", |kubelet| {
            kubelet.has_reported_since_boot()
                && kubelet.ready().as_deref() == Some("True")
                && kubelet.try_reach().is_ok_and(|it| it == kubelet.address.to_string())
        });
    }

    /// Like [`eventually`], but it fails at once if the kubelet has ended by itself.
    #[track_caller]
    pub fn eventually(&mut self, what: &str, mut condition: impl FnMut(&Self) -> bool) {
        let holds = poll(PATIENCE, || {
            if !self.process.as_mut().is_none_or(Daemon::is_running) {
                return Some(false);
            }
            condition(self).then_some(true)
        });
        let (name, address) = (&self.name, self.address);
        assert!(holds == Some(true), "{name} at {address}: waited in vain until {what}");
    }
}

impl Drop for Kubelet {
    #[allow(clippy::print_stderr, reason = "the test runner shows it with the failure")]
    fn drop(&mut self) {
        if thread::panicking()
            && let Some(process) = &self.process
        {
            eprintln!("----- {} at {}\n{}", self.name, self.address, process.log_tail());
        }
    }
}

fn boot_without_pods() -> Command {
    let mut command = isolation::unshare();
    command.args(["/bin/sh", "-c", &[CONFINE, HOST].concat(), "host"]);
    command
}

/// The file also holds the key, which stays here.
fn certificate(file: &Path) -> Option<Vec<u8>> {
    use rustls::pki_types::{CertificateDer, pem::PemObject};
    Some(CertificateDer::from_pem_slice(&fs::read(file).ok()?).ok()?.to_vec())
}

impl ControlPlane {
    /// The credential that all hosts share: OpenShift's service account, or a user like kubeadm's.
    fn bootstrapper(&self) -> User {
        if self.is_openshift() {
            return self.service_account("openshift-machine-config-operator", "node-bootstrapper");
        }
        let leaf = Leaf::new("system:bootstrap:abcdef").organization("system:bootstrappers");
        let credential = Credential::Certificate(self.pki().issue(&leaf.client()));
        User::new("system:bootstrap:abcdef", credential, self.admin().server)
    }
}
