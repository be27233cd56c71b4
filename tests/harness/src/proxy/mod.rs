//! A proxy in front of the real API server that fails on purpose.

mod faults;
mod kills;
mod relay;
mod request;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard};
use std::thread;

pub use faults::Fault;
use faults::{Action, Chaos, Rule, Script};
use relay::Relay;
pub use request::Request;

use crate::{Output, Plugin, User};

/// Forwards HTTP/1.1 on loopback to the API server as one user, whoever connects.
///
/// It injects nothing until told to, and stops when dropped.
pub struct FaultyProxy {
    relay: Arc<Relay>,
    address: SocketAddr,
    url: String,
    kubeconfig: PathBuf,
}

impl FaultyProxy {
    /// Serves TLS, with a certificate from the control plane's CA.
    pub fn start(user: &User) -> Self {
        Self::listen(user, true)
    }

    /// Serves plain HTTP.
    pub fn start_plain(user: &User) -> Self {
        Self::listen(user, false)
    }

    fn listen(user: &User, tls: bool) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("listen on loopback");
        let address = listener.local_addr().expect("a bound address");
        let url = format!("{}://{address}", if tls { "https" } else { "http" });
        let relay = Arc::new(Relay::new(user, tls));
        let shared = relay.clone();
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                if shared.stopped.load(Ordering::SeqCst) {
                    break;
                }
                let relay = shared.clone();
                // A failure on either side closes the connection, which is all the client need see.
                thread::spawn(move || drop(relay.serve(socket)));
            }
        });
        Self { relay, address, kubeconfig: user.kubeconfig_via(&url), url }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// A kubeconfig file that goes through this proxy.
    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    /// Gives about `rate` (0 to 1) of the requests one of those `faults` that fit them.
    ///
    /// Watches and other streams pass untouched. The choice depends only on the seed, the method,
    /// the path and how often these were seen since this call, so concurrency does not change it.
    pub fn random(&self, seed: u64, rate: f64, faults: &[Fault]) {
        self.script().chaos = Some(Chaos::new(seed, rate, faults));
    }

    /// Injects `fault` into the next request that it fits and that `matches`.
    pub fn once(&self, fault: Fault, matches: impl Fn(&Request) -> bool + Send + 'static) {
        self.add(Action::Once(fault), matches);
    }

    /// Injects `fault` into every request that it fits and that `matches`.
    pub fn always(&self, fault: Fault, matches: impl Fn(&Request) -> bool + Send + 'static) {
        self.add(Action::Always(fault), matches);
    }

    /// Holds the next request that `matches` while `action` runs: the way to change an object
    /// between a plan and its write.
    pub fn before(
        &self,
        matches: impl Fn(&Request) -> bool + Send + 'static,
        action: impl FnOnce() + Send + 'static,
    ) {
        self.add(Action::Before(Box::new(action)), matches);
    }

    /// Lowers the `limit` of paged lists, so that a few objects need continue tokens.
    pub fn page_size(&self, items: usize) {
        self.script().page_size = Some(items);
    }

    /// Injects nothing from now on. The counts and the page size stay.
    pub fn calm(&self) {
        let mut script = self.script();
        script.chaos = None;
        script.rules.clear();
    }

    /// Requires both kinds of report, which random faults alone may never give.
    ///
    /// The report of `command` must be whole after one fault of each kind that a retry gets past.
    /// It must be incomplete when every read of `resource` fails. `is_whole` tells which it is,
    /// and panics if it is wrong. Some list must be longer than the page size.
    #[track_caller]
    pub fn assert_whole_and_incomplete(
        &self,
        command: &Plugin,
        resource: &str,
        is_whole: impl Fn(&Output) -> bool,
    ) {
        use Fault::{ExpiredContinue, ResetMidBody, ServerError, TooManyRequests};
        let command = command.kubeconfig(self.kubeconfig());
        for fault in [TooManyRequests, ServerError, ExpiredContinue, ResetMidBody] {
            self.calm();
            let before = self.injected().remove(&fault);
            self.once(fault, |request| request.query("limit").is_some());
            let output = command.run();
            assert!(self.injected().remove(&fault) > before, "no list got {fault:?}:\n{output}");
            assert!(is_whole(&output), "one {fault:?} made the report incomplete:\n{output}");
        }
        let name = resource.to_owned();
        self.always(ServerError, move |request| request.path().split('/').any(|part| part == name));
        let output = command.run();
        assert!(!is_whole(&output), "the report is whole without {resource}:\n{output}");
        self.calm();
    }

    /// How often each fault was injected.
    pub fn injected(&self) -> BTreeMap<Fault, usize> {
        let mut counts = BTreeMap::new();
        for fault in self.script().log.iter().filter_map(|(_, fault)| *fault) {
            *counts.entry(fault).or_default() += 1;
        }
        counts
    }

    /// Every request so far, with the fault that it got.
    pub fn requests(&self) -> Vec<(Request, Option<Fault>)> {
        self.script().log.clone()
    }

    /// How many requests so far match. Unlike [`Self::requests`], it is cheap enough to poll.
    pub fn count(&self, matches: impl Fn(&Request) -> bool) -> usize {
        self.script().log.iter().filter(|(request, _)| matches(request)).count()
    }

    fn add(&self, action: Action, matches: impl Fn(&Request) -> bool + Send + 'static) {
        let matches = Box::new(matches);
        self.script().rules.push(Rule { matches, action });
    }

    fn script(&self) -> MutexGuard<'_, Script> {
        self.relay.script.lock().unwrap()
    }
}

impl Drop for FaultyProxy {
    fn drop(&mut self) {
        self.relay.stopped.store(true, Ordering::SeqCst);
        // Wakes the listener, so that it sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}
